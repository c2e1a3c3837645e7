package designdoc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/tewake/tewake/internal/designdoc"
)

func TestEveryOrderGivesTheSameBlackboard(t *testing.T) {
	set := load(t, edited(t, edit{BlackboardFile, "", board}), "\n")
	contributions := []Contribution{
		{ByArchSkeleton, Contract{Decisions: []Decision{{Key: "auth", Value: "OIDC"}, {Key: "backend", Value: "Rust"}}, Glossary: []Term{{"Slot", "15 minutes"}}}},
		{ByDatabase, Contract{Entities: []EntityShape{{"**ENT-User**", []string{"id", "gone"}}}, Glossary: []Term{{"slot", "a row"}, {"予約", "yes: no # 1"}}}},
		{ByAPI, Contract{Decisions: []Decision{{Key: "Auth", Value: "API keys"}}, Resources: []Resource{{"ＡＰＩ－００２", "post", "/api/bookings"}}}},
		{ByArchDetail, Contract{Decisions: []Decision{{Key: "cache-layer", Value: "null"}}}},
	}
	want, overruled := set.Aggregate(set.Board.Project, contributions)
	if fmt.Sprint(want.Blackboard.Decisions, want.Glossary) != "{[{{auth OIDC } arch-skeleton} {{cache_layer null } arch-detail}] [{ENT-User [id]}] [{API-002 POST /api/bookings}] [] []} [{Slot 15 minutes} {予約 yes: no # 1}]" {
		t.Errorf("settled: %v %v", want.Blackboard.Decisions, want.Glossary)
	}
	if len(overruled) != 2 || !strings.Contains(overruled[0], `the user's "Go 1.26" stands`) || !strings.Contains(overruled[1], `the arch-skeleton's "OIDC" stands`) {
		t.Errorf("overruled: %q", overruled)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		random.Shuffle(len(contributions), func(i, j int) { contributions[i], contributions[j] = contributions[j], contributions[i] })
		if got, _ := set.Aggregate(set.Board.Project, contributions); got.YAML() != want.YAML() {
			t.Fatalf("in the order %v:\n%s", contributions, got.YAML())
		}
	}
	again := load(t, set.Files.With(Files{BlackboardFile: want.YAML()}), "\r\n")
	if got, _ := again.Aggregate(again.Board.Project, nil); got.YAML() != want.YAML() {
		t.Errorf("read back and written again:\n%s", got.YAML())
	}
}

func TestBadBlackboard(t *testing.T) {
	for content, want := range map[string]string{
		"project: [":                    "docs/project-context.yaml: [1:",
		"project: {type: desktop}":      "must be one of webapp",
		"metadata: {schema_version: 2}": "schema_version 2",
	} {
		if _, err := New(Files{BlackboardFile: content}, "docs"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestContractMustAgreeWithTheDocuments(t *testing.T) {
	set := load(t, edited(t), "\n")
	sound := Contract{Entities: []EntityShape{{"ENT-User", []string{"email"}}}}
	if err := set.Disagreements(ByDatabase, sound, []string{"ENT-User"}); err != nil {
		t.Error(err)
	}
	err := set.Disagreements(ByDatabase, Contract{
		Entities: []EntityShape{{"ENT-User", []string{"phone"}}, {ID: "ENT-Order"}}, Decisions: []Decision{{"ids", "snowflake", "ADR-0009"}},
	}, []string{"ENT-Room"})
	for _, want := range []string{`ENT-User ["phone"]`, "has ENT-Order", "leaves them out: ENT-Room", `"snowflake"`, "ADR-0009"} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("no %s in: %v", want, err)
		}
	}
}

func TestStack(t *testing.T) {
	for words, want := range map[string]string{
		"backend=Go,database=PostgreSQL":         "[{backend Go} {database PostgreSQL} {auth OIDC}] []",
		"バックエンド＝Go 1.26、認証＝おまかせ":                 "[{backend Go 1.26}] []",
		"other=Redis, Kafka, auth=":              "[{other Redis, Kafka}] []",
		"auto":                                   "[] []",
		"backend=Go,orm=Prisma,auth=auto":        "[{backend Go} {orm Prisma}] [Prisma is an ORM for JavaScript, and the backend is Go]",
		"db=MySQL,orm=Mongoose,auth=auto":        "[{database MySQL} {orm Mongoose}] [Mongoose does not work with MySQL]",
		"backend=Node.js + Go,orm=Prisma,auth= ": "[{backend Node.js + Go} {orm Prisma}] []",
		"language=Go":                            "error",
		"backend=Go database=MySQL":              "error",
		"use Go":                                 "error",
	} {
		stack, err := Stack{Auth: "OIDC"}.With(words)
		if got := fmt.Sprint(stack.Named(), stack.Conflicts()); err != nil && want != "error" || err == nil && got != want {
			t.Errorf("%s: %s, %v", words, got, err)
		}
	}
}

func TestSliceAndImpact(t *testing.T) {
	set := load(t, edited(t), "\n")
	var slice, reached []string
	for _, d := range set.Slice([]string{"FR-002"}) {
		slice = append(slice, d.ID)
	}
	if want := []string{"FR-002", "US-001", "ADR-0002", "ENT-Booking", "API-002", "SC-002"}; !slices.Equal(slice, want) {
		t.Errorf("slice: %v, want %v", slice, want)
	}
	for _, r := range set.Impact("API-003").Reaches {
		reached = append(reached, r.ID)
	}
	if !slices.Equal(reached, []string{"SC-003"}) {
		t.Errorf("API-003 reaches %v", reached)
	}
}
