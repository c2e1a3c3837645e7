package config

import (
	"net"
	"strconv"
)

// Fleet is where turns and checks run, if not on this machine. The zero value is none.
type Fleet struct {
	Temporal string `json:"temporal" jsonschema:"The Temporal server, as host:port."`
	Remote   string `json:"remote,omitempty" jsonschema:"The git remote through which work travels. Default: origin."`
}

func (f *Fleet) decode(n node) error {
	f.Remote = "origin"
	err := n.decode(fields{"temporal": into(&f.Temporal, hostAndPort), "remote": into(&f.Remote, trimmed)})
	if err == nil && f.Temporal == "" {
		return n.fault("the fleet has no server").Remedy("Add `temporal: host:7233`.")
	}
	return err
}

func hostAndPort(n node) (string, error) {
	if host, port, err := net.SplitHostPort(n.narrow()); err == nil && host != "" {
		if _, err := strconv.ParseUint(port, 10, 16); err == nil {
			return n.narrow(), nil
		}
	}
	return "", n.mustBe("a host and a port", "Write it like temporal.example.com:7233.")
}
