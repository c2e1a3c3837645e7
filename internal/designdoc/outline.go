package designdoc

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Outline returns the document as its author finds it: headings, and hints in comments.
func (d Document) Outline(language string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n", d.Title.In(language))
	for _, s := range d.Sections {
		fmt.Fprintf(&b, "\n## %s\n\n<!-- outline: %s -->\n", s.In(language), s.Hint)
	}
	return b.String()
}

var hint = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^<!-- outline: .*-->\n*`) })

// WithoutHints returns a document less the hints that its author left in.
func WithoutHints(content string) string { return hint().ReplaceAllString(content, "") }

// Unfilled returns the sections that content lacks or leaves empty. A heading
// may be in either language, and may have more words.
func (d Document) Unfilled(content string) []Section {
	p := parse(d.Path, content)
	return slices.DeleteFunc(slices.Clone(d.Sections), func(s Section) bool {
		return slices.ContainsFunc(p.headings, func(h heading) bool {
			return h.level > 1 && says(h.text, strings.ToLower(s.En), strings.ToLower(s.Ja)) && len(p.content(h)) > 0
		})
	})
}

func section(en, ja, hint string) Section { return Section{Words{en, ja}, hint} }

var screenDetail = Document{Owner: ByDesignDetail, When: Profile.HasScreens, Sections: []Section{
	section("Basics", "基本情報", "Its purpose, URL, who may see it, and the FRs that it serves."),
	section("Layout", "レイアウト", "A sketch in a text block, and what changes on a narrow screen."),
	section("Components", "コンポーネント", "Each element, by its name in the component catalog, with its validation."),
	section("State", "状態", "What it holds, and how it looks while loading, when empty and after an error."),
	section("Actions", "アクション", "A table: what the user does, what happens, and which screen follows."),
	section("APIs used", "使用API", "A table: the API's ID, when it is called, and what each failure shows."),
}}

var catalog = []Document{
	{Path: "00_analysis/research.md", Owner: ByResearch, Title: Words{"Research", "現状調査"}, Sections: []Section{
		section("Structure", "構成", "The parts of the system and its stack, with paths."),
		section("What exists", "既存の機能", "The features, data, APIs and screens that the brief touches, with paths and existing IDs."),
		section("Conventions", "規約", "What new work must follow, each with an example."),
		section("Constraints", "制約", "What cannot change, and what you could not find out."),
	}},
	{Path: "00_analysis/gap_analysis.md", Owner: ByGapAnalysis, Title: Words{"Gap analysis", "ギャップ分析"}, Sections: []Section{
		section("Gaps", "差分", "A table: what the brief needs, what exists, and what is missing."),
		section("Approach", "方針", "Extend, build new, or both: the options, your choice, and the documents that must change."),
		section("Effort", "工数", "Small, medium or large for each gap, with the reason."),
		section("Risks", "リスク", "Each with its likelihood and its remedy."),
	}},
	{Path: UserStories, Owner: ByRequirements, Title: Words{"User stories", "ユーザーストーリー"}, Sections: []Section{
		section("Personas", "ペルソナ", "Who uses it, for what, and in which situation."),
		section("Stories", "ストーリー", "A heading for each, such as `### US-001 Book a room`: who, what and why; its FRs; acceptance criteria as given, when, then, with a failure case among them."),
	}},
	{Path: Context, Owner: ByRequirements, Title: Words{"Requirements", "要件定義"}, Sections: []Section{
		section("Purpose", "目的", "The problem, and for whom it is solved."),
		section("Non-goals", "対象外", "What a reader might expect, and will not get."),
		section("Success measures", "成功指標", "Each with a number and a date."),
		section("Features", "機能一覧", "One table: ID (FR-001), name, one testable behaviour, priority."),
		section("Quality targets", "非機能要件", "One table: ID (NFR-PERF-001), name, threshold as a number, how it is measured. Categories: PERF SEC AVL SCL MNT OPR CMP ACC."),
		section("Assumptions", "前提", "What you assumed, and the constraints that the brief sets."),
	}},
	{Path: requirementsFolder + "story_map.md", Owner: ByRequirements, Title: Words{"Story map", "ストーリーマップ"}, Sections: []Section{
		section("Journey", "ユーザーの流れ", "A table: each activity in the order of use, and its stories."),
		section("Releases", "リリース", "A table: each release, its goal and its FRs. The first is the least that is of use."),
	}},
	{Path: Architecture, Owner: ByArchSkeleton, Title: Words{"Architecture", "アーキテクチャ設計"}, Sections: []Section{
		section("Principles", "設計原則", "The few rules that settle later arguments."),
		section("Structure", "構成", "A Mermaid diagram of the parts, and the job of each."),
		section("Boundaries", "境界", "What may call what, and who owns which data."),
		section("Stack", "技術スタック", "A table: layer, choice, and the ADR or the user who chose it."),
		section("NFR policies", "非機能要件への方針", "A table: every NFR's ID, and the mechanism that meets it."),
		section("Error handling", "エラー処理", "The classes of error, and where each is caught, logged and shown."),
	}},
	{Path: Decisions, Owner: ByArchSkeleton, Title: Words{"Architecture decision records", "ADR"}, Sections: []Section{
		section("Decisions", "決定事項", "A heading for each, such as `### ADR-0001 Use one database`: context with the requirements' IDs, options, choice, consequences. `Supersedes: ID` where it replaces one."),
	}},
	{Path: "03_architecture/security.md", Owner: ByArchDetail, Title: Words{"Security", "セキュリティ設計"}, Sections: []Section{
		section("Authentication", "認証", "How people and services prove who they are; sessions and their end."),
		section("Authorisation", "認可", "A table of roles against what each may do, and where it is enforced."),
		section("Transport", "通信", "Encryption, headers and origins."),
		section("Data protection", "データ保護", "By entity: what is encrypted, masked, kept and deleted; secrets."),
		section("Threats", "脅威", "A table: threat, path, countermeasure, NFR."),
		section("Audit", "監査", "Which events are recorded, with what, and for how long."),
	}},
	{Path: "03_architecture/infrastructure.md", Owner: ByArchDetail, Title: Words{"Infrastructure", "インフラ設計"}, Sections: []Section{
		section("Network", "ネットワーク", "A diagram, and what is reachable from outside."),
		section("Compute", "実行環境", "What runs where, and its size."),
		section("Data stores", "データストア", "Each with its size and growth."),
		section("Scaling", "スケーリング", "What triggers it, its limits, and the first bottleneck."),
		section("Availability", "可用性", "Each single point of failure, and what happens when it fails."),
		section("Cost", "コスト", "A monthly estimate, with its assumptions."),
	}},
	{Path: "03_architecture/cache_strategy.md", Owner: ByArchDetail, Title: Words{"Cache strategy", "キャッシュ戦略"}, Sections: []Section{
		section("Layers", "階層", "What is cached where, and the NFR that needs it. No cache is a good answer, with its reason."),
		section("Keys", "キー", "Their shapes and lifetimes."),
		section("Invalidation", "無効化", "Which write clears what, and how stale a read can be."),
		section("On failure", "障害時", "What happens when a cache is cold or down."),
	}},
	{Path: DataStructure, Owner: ByDatabase, Title: Words{"Data structure", "データ構造"}, Sections: []Section{
		section("Entities", "エンティティ", "A heading for each, such as `### ENT-User`: its purpose, its FRs, a table of attributes (name, type, required, meaning), and `Depends on: IDs` for those that must exist before it."),
		section("Relations", "リレーション", "A Mermaid ER diagram with cardinalities, and what a deletion does."),
		section("Validation", "バリデーション", "The rules that hold whoever writes."),
		section("Physical design", "物理設計", "Keys, constraints, and each index with the query that needs it."),
		section("Data classification", "データ分類", "A table: class, attributes, retention."),
	}},
	{Path: APIDesign, Owner: ByAPI, Title: Words{"API design", "API設計"}, Sections: []Section{
		section("Conventions", "規約", "Paths, versions, formats, paging and idempotency."),
		section("Authentication", "認証", "How a request proves its caller."),
		section("List", "一覧", "One table: ID (API-001), name, method and path, FRs, entities."),
		section("Details", "詳細", "A heading for each, such as `### API-001 Create a booking`: who may call it, request, response, errors."),
		section("Error codes", "エラーコード", "A table: code, status, meaning, whether to try again."),
	}},
	{Path: "05_api_design/integration.md", Owner: ByAPI, Title: Words{"Integration", "外部連携"}, Sections: []Section{
		section("Outside systems", "外部システム", "Each with its purpose, protocol, credentials and limits."),
		section("Webhooks", "Webhook", "In and out: signatures, order and repeats."),
		section("Batches", "バッチ", "Each with its schedule, input, and how it is run again."),
		section("Failures", "障害時", "Timeouts, retries, and what the user sees meanwhile."),
	}},
	{Path: ScreenList, Owner: ByInventory, When: Profile.HasScreens, Title: Words{"Screen list", "画面一覧"}, Sections: []Section{
		section("Screens", "画面", "One table: ID (SC-001), name, category, URL, FRs. System screens, such as errors, are numbered from 900."),
	}},
	{Path: "06_screen_design/screen_transition.md", Owner: ByInventory, When: Profile.HasScreens, Title: Words{"Screen transitions", "画面遷移"}, Sections: []Section{
		section("Flows", "フロー", "A Mermaid diagram for each journey, with the screens' IDs."),
		section("Conditions", "遷移条件", "A table: from, to, trigger, condition. Include not being signed in, and failure."),
	}},
	{Path: "06_screen_design/component_catalog.md", Owner: ByDesignDetail, When: Profile.HasScreens, Title: Words{"Component catalog", "コンポーネントカタログ"}, Sections: []Section{
		section("Components", "コンポーネント", "Each shared one: name, purpose, properties, states, keyboard use."),
		section("Tokens", "トークン", "Colours, type, spacing and breakpoints, with values."),
	}},
	{Path: "06_screen_design/error_patterns.md", Owner: ByDesignDetail, When: Profile.HasScreens, Title: Words{"Error patterns", "エラーパターン"}, Sections: []Section{
		section("Error classes", "エラー分類", "Each with the error codes that it covers."),
		section("Display", "表示", "For each class: where it shows, its words, and how the user recovers."),
	}},
	{Path: "06_screen_design/ui_testing_strategy.md", Owner: ByDesignDetail, When: Profile.HasScreens, Title: Words{"UI testing strategy", "UIテスト戦略"}, Sections: []Section{
		section("Test levels", "テストレベル", "Component, flow, visual and accessibility tests: what each covers, and its tool."),
	}},
	{Path: "07_implementation/coding_standards.md", Owner: ByStandards, Title: Words{"Coding standards", "コーディング規約"}, Sections: []Section{
		section("Naming", "命名", "With examples from this project's entities and APIs."),
		section("Layout", "ディレクトリ構成", "A tree that follows the architecture's boundaries."),
		section("Style", "スタイル", "The formatter and the linter, and only such rules as they cannot enforce."),
		section("Git", "Git", "Branches, commits and review."),
	}},
	{Path: "07_implementation/environment.md", Owner: ByStandards, Title: Words{"Environments", "環境構築"}, Sections: []Section{
		section("Environments", "環境一覧", "Each with its purpose, its data and who may reach it."),
		section("Variables", "環境変数", "A table: name, meaning, default, whether secret. Never a real value."),
		section("Local set-up", "ローカル環境", "The commands, from a clone to passing tests."),
		section("CI/CD", "CI/CD", "The stages, and what stops each."),
	}},
	{Path: TestStrategy, Owner: ByTest, Title: Words{"Test strategy", "テスト戦略"}, Sections: []Section{
		section("Test levels", "テストレベル", "What each proves, its tool, and when it runs."),
		section("Risks", "リスク", "Where a fault would cost most, and how that is tested harder."),
		section("Test data", "テストデータ", "How it is made and reset."),
		section("Exit criteria", "終了基準", "Each with a number."),
	}},
	{Path: TestPlan, Owner: ByTest, Title: Words{"Test plan", "テスト計画"}, Sections: []Section{
		section("Test cases", "テストケース", "A table: ID (TC-001), FRs, level, steps, expected result. Every FR has a row, and so has each failure case of its story."),
		section("Schedule", "スケジュール", "What is tested in which phase."),
		section("Defects", "不具合", "Severities, and who mends which how soon."),
	}},
	{Path: Traceability, Owner: ByTest, Title: Words{"Traceability matrix", "トレーサビリティマトリクス"}, Sections: []Section{
		section("Notes", "補足", "What is covered only thinly, and why. tewake adds the table below: do not write one."),
	}},
	{Path: NFRTestPlan, Owner: ByTest, Title: Words{"Non-functional test plan", "非機能テスト計画"}, Sections: []Section{
		section("Methods and thresholds", "方法と合格値", "A table: ID (NT-001), NFR, method, load or conditions, threshold. Every NFR has a row."),
	}},
	{Path: Operations, Owner: ByOps, Title: Words{"Operations", "運用設計"}, Sections: []Section{
		section("Routine", "定常作業", "What is done how often, and by whom."),
		section("Deploy", "デプロイ", "Numbered steps, with the check after each."),
		section("Rollback", "ロールバック", "When, who decides, numbered steps, and what happens to data."),
	}},
	{Path: Observability, Owner: ByOps, Title: Words{"Observability", "監視設計"}, Sections: []Section{
		section("SLI/SLO", "SLI/SLO", "A table: indicator, objective as a number, window, NFR."),
		section("Logs", "ログ", "Fields, levels, retention, and what is never logged."),
		section("Alerts", "アラート", "A table: condition, severity, who is told, first action."),
	}},
	{Path: "07_implementation/incident_response.md", Owner: ByOps, Title: Words{"Incident response", "障害対応"}, Sections: []Section{
		section("Classes", "障害区分", "Each with an example and a time to respond."),
		section("Flow", "対応フロー", "From detection to recovery: who does what, and who is told."),
		section("Postmortem", "ポストモーテム", "When one is written, and what it holds."),
	}},
	{Path: "07_implementation/backup_restore_dr.md", Owner: ByOps, When: Profile.needsRecovery, Title: Words{"Backup and recovery", "バックアップと災害復旧"}, Sections: []Section{
		section("RTO/RPO", "RTO/RPO", "For each data store, with the backups that achieve them."),
		section("Restore", "復旧手順", "Numbered steps, and how the result is verified."),
		section("Drills", "訓練", "How often, and what counts as a pass."),
	}},
	{Path: "07_implementation/migration_plan.md", Owner: ByOps, When: Profile.migrates, Title: Words{"Migration plan", "移行計画"}, Sections: []Section{
		section("Approach", "移行方式", "What moves, how it maps to the entities, and how it is reconciled."),
		section("Cutover", "切替手順", "Numbered steps with times and owners."),
		section("Go/no-go", "実施判定", "Criteria with numbers, and who decides."),
		section("Rollback", "切り戻し", "The point of no return, and the steps before it."),
	}},
	{Path: ConsistencyCheck, Owner: ByDesignReviewer, Title: Words{"Consistency check", "整合性チェック"}, Sections: []Section{
		section("What was reviewed", "確認した内容", "What you traced, and what you could not. tewake adds the findings and the verdict below: state neither."),
	}},
	{Path: "08_review/project_completion.md", Owner: ByDesignReviewer, Title: Words{"Completion report", "完了報告"}, Sections: []Section{
		section("Deliverables", "成果物", "The documents, each with a line on what it settles."),
		section("Open matters", "未決事項", "What is assumed or undecided, and who can settle it."),
		section("Next steps", "次のステップ", "Which FRs to build first, and why."),
	}},
}
