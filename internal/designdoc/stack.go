package designdoc

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tewake/tewake/internal/fault"
)

// Stack is the technology that the user has chosen. An empty layer is left to the design.
type Stack struct {
	Frontend       string `json:"frontend,omitempty"`
	Backend        string `json:"backend,omitempty"`
	Database       string `json:"database,omitempty"`
	ORM            string `json:"orm,omitempty"`
	Auth           string `json:"auth,omitempty"`
	Infrastructure string `json:"infrastructure,omitempty"`
	Other          string `json:"other,omitempty"`
}

var layers = []string{"frontend", "backend", "database", "orm", "auth", "infrastructure", "other"}

func (s *Stack) fields() []*string {
	return []*string{&s.Frontend, &s.Backend, &s.Database, &s.ORM, &s.Auth, &s.Infrastructure, &s.Other}
}

// Choice is a layer's technology.
type Choice struct{ Layer, Name string }

// Choices returns every layer, open ones too.
func (s Stack) Choices() (choices []Choice) {
	for i, field := range s.fields() {
		c := Choice{layers[i], strings.TrimSpace(*field)}
		if isOpen(c.Name) {
			c.Name = ""
		}
		choices = append(choices, c)
	}
	return choices
}

// Named returns the choices that bind.
func (s Stack) Named() []Choice {
	return slices.DeleteFunc(s.Choices(), func(c Choice) bool { return c.Name == "" })
}

// Or returns s with its open layers taken from other.
func (s Stack) Or(other Stack) Stack {
	for i, c := range other.Choices() {
		if field := s.fields()[i]; isOpen(*field) {
			*field = c.Name
		}
	}
	return s
}

// Uses reports whether the architecture names a choice. Without one, nothing is against it.
func (s *Set) Uses(c Choice) bool {
	p := s.page(Architecture)
	return p == nil || c.usedIn(strings.Join(p.lines, "\n"))
}

func isOpen(name string) bool {
	return slices.Contains([]string{"", "auto", "おまかせ", "お任せ"}, strings.ToLower(name))
}

var layerAliases = map[string]string{
	"db": "database", "infra": "infrastructure", "フロントエンド": "frontend", "バックエンド": "backend", "データベース": "database",
	"認証": "auth", "インフラ": "infrastructure", "その他": "other",
}

// With returns s as changed by words such as "backend=Go, database=auto". A lone
// "auto" opens every layer.
func (s Stack) With(words string) (Stack, error) {
	if words = strings.TrimSpace(fold(words)); words != "" && isOpen(words) {
		return Stack{}, nil
	}
	var last *string
	for part := range strings.FieldsFuncSeq(words, func(r rune) bool { return strings.ContainsRune(",、;\n", r) }) {
		layer, name, ok := strings.Cut(part, "=")
		layer, name = strings.ToLower(strings.TrimSpace(layer)), strings.TrimSpace(name)
		if alias, ok := layerAliases[layer]; ok {
			layer = alias
		}
		switch i := slices.Index(layers, layer); {
		case !ok && last != nil && *last != "": // as in other=Redis, Kafka
			*last += ", " + strings.TrimSpace(part)
		case !ok || i < 0 || strings.Contains(name, "="):
			return s, fault.New("%q is not a layer and its choice", strings.TrimSpace(part)).
				Remedy("Write backend=Go,database=PostgreSQL, with commas between the layers: %s.", strings.Join(layers, ", "))
		default:
			if last = s.fields()[i]; isOpen(name) {
				name = ""
			}
			*last = name
		}
	}
	return s, nil
}

// usedIn reports whether text names the choice by its first word, since versions
// and remarks are worded in many ways.
func (c Choice) usedIn(text string) bool {
	words := strings.FieldsFunc(fold(c.Name), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",/(", r) })
	if len(words) == 0 || says(c.Name, "none", "なし", "不要") {
		return true
	}
	return regexp.MustCompile(`(?i)(^|[^a-z0-9])` + regexp.QuoteMeta(words[0]) + `($|[^a-z])`).MatchString(text)
}

// platforms holds, for each language, the names that give away a backend in it
// and its ORMs.
var platforms = []struct{ name, backends, orms string }{
	{"Go", "go golang gin echo", "gorm ent sqlc"},
	{"JavaScript", "node node.js nodejs typescript javascript express nestjs next.js hono fastify deno", "prisma typeorm drizzle sequelize mongoose"},
	{"Python", "python django fastapi flask", "sqlalchemy sqlmodel django"},
	{"Ruby", "ruby rails", "activerecord"},
	{"PHP", "php laravel symfony", "eloquent doctrine"},
	{"the JVM", "java kotlin spring", "hibernate jpa mybatis jooq"},
	{".NET", "c# .net asp.net", "ef efcore dapper"},
	{"Rust", "rust axum actix", "diesel seaorm"},
}

// Conflicts returns what is known not to work together. It knows common ORMs only.
func (s Stack) Conflicts() (conflicts []string) {
	among := func(choice, names string) bool {
		words := strings.FieldsFunc(strings.ToLower(choice), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",/()+", r) })
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(strings.Fields(names), word) })
	}
	var backends []string
	for _, p := range platforms {
		if among(s.Backend, p.backends) {
			backends = append(backends, p.name)
		}
	}
	for _, p := range platforms {
		if among(s.ORM, p.orms) && len(backends) > 0 && !slices.Contains(backends, p.name) {
			conflicts = append(conflicts, fmt.Sprintf("%s is an ORM for %s, and the backend is %s", s.ORM, p.name, s.Backend))
		}
	}
	relational, documents := among(s.Database, "postgresql postgres mysql mariadb sqlite"), among(s.Database, "mongodb dynamodb firestore")
	if among(s.ORM, "mongoose") && relational && !documents || among(s.ORM, "gorm sqlc drizzle sequelize sqlalchemy activerecord diesel") && documents && !relational {
		conflicts = append(conflicts, fmt.Sprintf("%s does not work with %s", s.ORM, s.Database))
	}
	return conflicts
}
