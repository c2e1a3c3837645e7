//go:build e2e

package gitea

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// User is an account. Its password and its token differ, so that a test can hand
// one to git and look for leaks of the other.
type User struct {
	Login, Password, Token string

	site string
}

// Fields is the body of a request.
type Fields = map[string]any

func (s *Server) user(login string) *User {
	return &User{Login: login, Password: rand.Text(), site: s.URL}
}

// NewUser adds an account whose token has every scope.
func (s *Server) NewUser(t testing.TB, login string) *User {
	t.Helper()
	u := s.user(login)
	s.Admin.Do(t, http.MethodPost, "admin/users",
		Fields{"username": login, "password": u.Password, "email": login + "@example.com", "must_change_password": false}, nil)
	u.Token = u.NewToken(t, "all")
	return u
}

// NewToken returns another token of u's.
func (u *User) NewToken(t testing.TB, scopes ...string) string {
	t.Helper()
	var token struct{ SHA1 string }
	u.Do(t, http.MethodPost, "users/"+u.Login+"/tokens", Fields{"name": rand.Text(), "scopes": scopes}, &token)
	return token.SHA1
}

// Credentials returns the server's URL with u's login and password in it, which is
// a line for the file of git's "store" credential helper.
func (u *User) Credentials() string {
	return strings.Replace(u.site, "://", "://"+u.Login+":"+u.Password+"@", 1)
}

// Do makes a request as u to a path below /api/v1/, and fails the test unless it
// succeeds. in and out, the two bodies, may be nil.
func (u *User) Do(t testing.TB, method, path string, in Fields, out any) {
	t.Helper()
	must(t, u.request(method, path, in, out))
}

var client = &http.Client{Timeout: time.Minute}

func (u *User) request(method, path string, in Fields, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	r, err := http.NewRequest(method, u.site+"/api/v1/"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", "application/json")
	// A token is quicker to check, but cannot make tokens.
	if u.Token == "" || strings.HasSuffix(path, "/tokens") {
		r.SetBasicAuth(u.Login, u.Password)
	} else {
		r.Header.Set("Authorization", "token "+u.Token)
	}
	resp, err := client.Do(r)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	reply, err := io.ReadAll(resp.Body)
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("%s %s as %s: %s: %s", method, path, u.Login, resp.Status, reply)
	}
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(reply, out)
}
