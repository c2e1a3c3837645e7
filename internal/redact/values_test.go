package redact

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"
)

// expect checks that the secrets found are enough to mask all of masked, and none of shown.
func expect(t *testing.T, found, masked, shown []string) {
	t.Helper()
	var m Masker
	m.Add(found...)
	for _, value := range masked {
		if got := m.String(value); got != Mask {
			t.Errorf("%q reads %q", value, got)
		}
	}
	for _, value := range shown {
		if m.Finds(value) {
			t.Errorf("the ordinary %q reads %q", value, m.String(value))
		}
	}
}

func TestPasswordsInsideVariables(t *testing.T) {
	expect(t, InEnv([]string{
		"DATABASE_URL=postgres://app:p%40ss%2Fword-1@db.example.com:5432/app",
		"CACHE=redis://:first-of-two@one,redis://u:second-of-two@two",
		"RAW=mysql://app:un@escaped#1@db/app",
		"SLASH=amqp://app:with/a/slash@queue",
		"SHORT=mysql://admin:abc@db/app",
		"DSN=app:driver-word@tcp(db:3306)/app",
		"JDBC=jdbc:postgresql://db/app?user=application&password=in-the-query",
		"ODBC=Server=database-1;Pwd=semi-colon;",
		"ORIGIN=https://0a1b2c3d4e5f6a7b8c9d@example.com/a.git",
		"PLAIN=hunter2 DB_PASSWORD=hunter3",
		"LOCAL=postgres://postgres:postgres@localhost/app",
		"SCOPED=http://localhost:4873/packages/@scope/name",
		"PASSWORD_STORE_DIR=/home/me/.password-store", "SSH_AUTH_SOCK=/tmp/ssh-XXXXa1b2c3/agent.42", "SSH_KEY=/home/me/.ssh/id_ed25519",
		"AWS_SECRET_ACCESS_KEY=/k3Jx9/made+up/4Qz", "AUTH_BACKENDS=ldap,local", "STRIPE_KEY_LIVE=made-up-4711",
	}), []string{
		"p%40ss%2Fword-1", "p@ss/word-1", "first-of-two", "second-of-two", "un@escaped#1", "un%40escaped%231", "with/a/slash", "admin:abc@", "driver-word",
		"in-the-query", "semi-colon", "0a1b2c3d4e5f6a7b8c9d", "hunter3", "/k3Jx9/made+up/4Qz", "made-up-4711",
	}, []string{
		"db.example.com:5432/app", "abc", "application", "database-1", "postgres://postgres:postgres@localhost/app", "http://localhost:4873/packages/@scope/name",
		"/home/me/.password-store", "/tmp/ssh-XXXXa1b2c3/agent.42", "/home/me/.ssh/id_ed25519", "ldap,local", "hunter2",
	})
}

func TestEnvFilesAsPeopleSaveThem(t *testing.T) {
	const file = `FIRST_TOKEN=on-the-first-line
# A note: nothing special here
export EXPORTED_SECRET="double quoted \"value\"" # a remark
  SPACED_PASSWORD = 'single $quoted'
use flake || echo "a line that no library reads"
BARE_PASSWORD=before-the-remark # it's a remark
HASH_PASSWORD=with-a-hash#inside
DOLLAR_PASSWORD=pa$WORD-of-mine
TWICE_KEY=the-earlier-one
TWICE_KEY=the-later-one
# OLD_TOKEN=commented-out-1
PRIVATE_KEY="-----BEGIN KEY-----
bGluZSBvbmUgb2YgaXQ
-----END KEY-----"
ESCAPED_KEY="first-escaped\nsecond-escaped"
UNCLOSED_TOKEN="never-closed
AFTER_TOKEN="after-the-unclosed"
MAILER=zebra-lamp-quartz7
STRIPE_KEY_LIVE=words-under-a-key
SIGNER=qzkvhwnrtplxmbdfgjs-wq
HOOK_URL=https://hooks.example.com/services/T0/a1B2c3D4e5F6g7H8i9
DATABASE_URL=postgres://app:${DB_PASSWORD}@localhost:5432/app_development
PORT=3000
SERVICE=payments-gateway
TEAM=acme/web_shop.checkout_flow
NODE_ENV=development
DB_NAME=shop_development
DB_HOST=db.internal.example.com
MAIL_FROM=noreply@example.com
SITE=http://localhost:3000/dashboard
GREETING="Hello there, world"
MODEL=some-model-4-5-20250101
UPLOADS=./storage/uploads
EMPTY_TOKEN=
`
	masked := []string{
		"on-the-first-line", `double quoted "value"`, `double quoted \"value\"`, "single $quoted", "before-the-remark", "with-a-hash#inside", "with-a-hash",
		"pa$WORD-of-mine", "the-earlier-one", "the-later-one", "commented-out-1", "bGluZSBvbmUgb2YgaXQ", "second-escaped", "never-closed", "after-the-unclosed",
		"zebra-lamp-quartz7", "words-under-a-key", "qzkvhwnrtplxmbdfgjs-wq", "a1B2c3D4e5F6g7H8i9",
	}
	_, ordinary, _ := strings.Cut(file, "DATABASE_URL")
	shown := append(strings.Split(ordinary, "\n"), "nothing special here", "-----BEGIN KEY-----", "it's a remark")

	utf16File := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(file)) {
		utf16File = append(utf16File, byte(unit), byte(unit>>8))
	}
	for form, content := range map[string]string{"LF": file, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"), "UTF-16": string(utf16File)} {
		t.Run(form, func(t *testing.T) { expect(t, InPrivateFile(".env", []byte(content)), masked, shown) })
	}
}

func TestOtherFormats(t *testing.T) {
	const secret = "made-up-value"
	for name, content := range map[string]string{
		"local.json":        `{"db":{"host":"database-host","dbPassword":"made-up-value"},"key":"database-host"}`,
		"comments.json":     "// mine\n{\n  \"password\": \"made-up-value\",\n  \"host\": \"database-host\",\n}",
		"database.yml":      "dev:\n  host: database-host\n  password: >-\n    made-up-value\n",
		"settings.toml":     "[db]\nhost = 'database-host'\npassword = 'made-up-value'\n",
		"app.properties":    "db.host=database-host\ndb.password=made-up-value\n",
		"local_settings.py": "DATABASES = {\n  'HOST': 'database-host',\n  'PASSWORD': 'made-up-value',\n}",
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, InSettings(name, []byte(content)), []string{secret}, []string{"database-host"})
		})
	}
	expect(t, InSettings("a.yml", []byte("password: 20481024\nsize: 10485760")), []string{"20481024"}, []string{"10485760"})
	for name, content := range map[string]string{
		".npmrc":           "//database-host/:_authToken=made-up-value\n",
		".netrc":           "machine database-host login me password made-up-value\n",
		".git-credentials": "https://me:made-up-value@database-host\nhttps://example.com\n",
		"master.key":       "made-up-value\n",
		"id_rsa":           "-----BEGIN RSA " + "PRIVATE KEY-----\nmade-up-value\n-----END RSA PRIVATE KEY-----\n",
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, InPrivateFile(name, []byte(content)), []string{secret}, []string{"database-host"})
		})
	}
}

func TestLearnSparesWhatIsPublic(t *testing.T) {
	m := FromEnv([]string{"A_PASSWORD=well-known"})
	var asked []string
	findPublic := func(values []string) ([]string, error) {
		asked = append(asked, values...)
		return []string{"well-known"}, nil
	}
	for range 2 {
		if err := m.Learn([]string{"well-known", "little-known"}, findPublic); err != nil {
			t.Fatal(err)
		}
	}
	m.Add("well-known")
	if got := m.String("well-known little-known"); got != "well-known "+Mask || !slices.Equal(asked, []string{"little-known", "well-known"}) {
		t.Errorf("got %q, after asking about %q", got, asked)
	}

	err := m.Learn([]string{"not-looked-up"}, func([]string) ([]string, error) { return nil, io.ErrUnexpectedEOF })
	if !errors.Is(err, io.ErrUnexpectedEOF) || !m.Finds("not-looked-up") {
		t.Errorf("after a failure (%v), the value reads %q", err, m.String("not-looked-up"))
	}
}

func TestValuesAreAddedWhileOthersMask(t *testing.T) {
	var m Masker
	var users sync.WaitGroup
	for i := range 8 {
		users.Go(func() {
			for j := range 20 {
				value := fmt.Sprintf("value-%d-%02d", i, j)
				m.Add(value)
				if got := m.String(value); got != Mask {
					t.Errorf("%s reads %q", value, got)
				}
			}
		})
	}
	users.Wait()
}

func BenchmarkWriter(b *testing.B) {
	var m Masker
	for i := range 100 {
		m.Add(fmt.Sprintf("%c-made-up-%d", 'a'+i%26, i))
	}
	piece := []byte(strings.Repeat("--- FAIL: TestSomething (0.00s): got a value, and want another\n", 512))
	w := m.Writer(io.Discard)
	b.SetBytes(int64(len(piece)))
	for b.Loop() {
		_, _ = w.Write(piece)
	}
}
