package config

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

// Agent defines an agent of the user's own, or tunes a built-in one.
type Agent struct {
	Command []string             `json:"command,omitempty" jsonschema:"The program and its arguments. No shell reads them."`
	ACP     []string             `json:"acp,omitempty" jsonschema:"In place of command: a program that speaks the Agent Client Protocol, and its arguments."`
	Models  map[role.Tier]string `json:"models,omitempty" jsonschema:"The model for each tier."`
	Args    []string             `json:"args,omitempty" jsonschema:"More arguments for each turn's process."`
	Env     Variables            `json:"env,omitempty" jsonschema:"More variables for each turn's process. The value $NAME is that of tewake's own variable."`
	Prices  Prices               `json:"prices,omitzero" jsonschema:"Dollars for a million tokens, in place of the cost that the agent reports."`
}

// Variables holds values by name. A value may be a reference such as $NAME.
type Variables map[string]string

var reference = regexp.MustCompile(`^\$(?:(\w+)|\{(\w+)\})$`)

// Expand returns NAME=value entries, with references looked up in environ.
func (v Variables) Expand(environ []string) (entries []string) {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		value := v[name]
		if m := reference.FindStringSubmatch(value); m != nil {
			value = ""
			for _, entry := range environ {
				if rest, ok := strings.CutPrefix(entry, m[1]+m[2]+"="); ok {
					value = rest
				}
			}
		}
		entries = append(entries, name+"="+value)
	}
	return entries
}

// References returns the names of the variables to which the values refer.
func (v Variables) References() (names []string) {
	for _, value := range v {
		if m := reference.FindStringSubmatch(value); m != nil {
			names = append(names, m[1]+m[2])
		}
	}
	return names
}

// Rate is dollars for a million tokens.
type Rate float64

// Price is what a model costs. The zero value is unknown; otherwise Input and Output are set.
type Price struct {
	Input  *Rate `json:"input,omitempty" jsonschema:"For input that is not read from a cache."`
	Cached *Rate `json:"cached,omitempty" jsonschema:"For input that is read from a cache. Default: as input."`
	Output *Rate `json:"output,omitempty" jsonschema:"For output."`
}

// Prices is what an agent's models cost.
type Prices struct {
	Price
	Models map[string]Price `json:"models,omitempty" jsonschema:"The prices of single models, by name."`
}

// Of returns the price of a model, if one is given.
func (p Prices) Of(model string) (Price, bool) {
	if own, ok := p.Models[model]; ok {
		return own, true
	}
	return p.Price, p.Input != nil
}

// Cost returns the dollars for so many tokens.
func (p Price) Cost(input, cached, output int64) float64 {
	if p.Cached == nil {
		p.Cached = p.Input
	}
	return float64(*p.Input*Rate(input)+*p.Cached*Rate(cached)+*p.Output*Rate(output)) / 1e6
}

var tiers = []role.Tier{role.Deep, role.Standard, role.Fast}

func (d *decoder) agent(e entry) error {
	agent := d.config.Agents[e.key]
	models := fields{}
	for _, tier := range tiers {
		models[string(tier)] = func(n node) error {
			model, err := trimmed(n)
			put(&agent.Models, tier, model)
			return err
		}
	}
	var given Agent // by this file
	err := e.value.decode(fields{
		"command": into(&given.Command, command),
		"acp":     into(&given.ACP, command),
		"models":  func(n node) error { return n.decode(models) },
		"args":    into(&agent.Args, listOf(literal)),
		"env":     func(n node) error { return n.each(agent.variable) },
		"prices":  into(&agent.Prices, prices),
	})
	if len(given.Command) > 0 && len(given.ACP) > 0 {
		return e.fault("the agent %s has both command and acp", e.key).Remedy("Keep one of the two.")
	}
	if given.Command != nil || given.ACP != nil {
		agent.Command, agent.ACP = given.Command, given.ACP
	}
	put(&d.config.Agents, e.key, agent)
	d.agentNames = append(d.agentNames, node{place: e.place, text: e.key})
	return err
}

func (a *Agent) variable(e entry) error {
	name, err := variable(node{place: e.place, path: "a key of env", kind: scalar, text: e.key})
	if err != nil || e.value.kind == null {
		return err
	}
	value, err := literal(e.value)
	isCredential := redact.IsCredential(name) && value != "" || redact.NamesCredential(name, value)
	if isCredential && !reference.MatchString(value) {
		// Without the line, which every other error quotes.
		return fault.New("%s:%d: %s is a credential, which would be stored with each run", e.source.name, e.line, text.Line(e.value.path, 200)).
			Remedy("Export it in your shell, under any name, and refer to that here, as in $%s.", name)
	}
	put((*map[string]string)(&a.Env), name, value)
	return err
}

func prices(n node) (p Prices, err error) {
	known := p.fields()
	known["models"] = func(n node) error {
		return n.each(func(e entry) error {
			var own Price
			if err := e.value.decode(own.fields()); err != nil {
				return err
			}
			put(&p.Models, e.key, own)
			return own.complete(e.value)
		})
	}
	if err := n.decode(known); err != nil || p.Price == (Price{}) {
		return p, err
	}
	return p, p.complete(n)
}

func (p *Price) fields() fields {
	return fields{"input": into(&p.Input, rate), "cached": into(&p.Cached, rate), "output": into(&p.Output, rate)}
}

func (p Price) complete(n node) error {
	if p.Input == nil || p.Output == nil {
		return n.fault("%s needs input and output", n.path).Remedy("Give both, in dollars for a million tokens.")
	}
	return nil
}

func rate(n node) (*Rate, error) {
	value, err := strconv.ParseFloat(n.narrow(), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || value < 0 {
		return nil, n.mustBe("a number, zero or more", "Give dollars for a million tokens, with no unit.")
	}
	return new(Rate(value)), nil
}
