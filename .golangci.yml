version: "2"

run:
  build-tags: [e2e]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [judgement]
    # Imports point down the list in docs/architecture.md. Each rule names the
    # packages of tewake's that a layer may import; libraries are free.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files: ["**/internal/check/**", "**/internal/fault/**", "**/internal/forge/*.go", "**/internal/glob/**", "**/internal/redact/**", "**/internal/role/**", "**/internal/slug/**", "**/internal/text/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/fault$
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        libraries:
          list-mode: lax
          files: ["**/internal/config/**", "**/internal/git/**", "**/internal/proc/**", "**/internal/sandbox/**", "**/internal/toolchain/**", "**/internal/testrun/**", "**/internal/isolate/**", "**/internal/planfile/**", "**/internal/designdoc/**", "**/internal/rolefile/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/glob
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/role$
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/git$
            - github.com/tewake/tewake/internal/sandbox
            - github.com/tewake/tewake/internal/designdoc$
            - github.com/tewake/tewake/internal/rolefile
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        journal:
          list-mode: lax
          files: ["**/internal/journal/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/glob
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/role$
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/planfile
            - github.com/tewake/tewake/internal/forge$
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        stores:
          list-mode: lax
          files: ["**/internal/status/**", "**/internal/workspace/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/glob
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/role$
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/config
            - github.com/tewake/tewake/internal/rolefile
            - github.com/tewake/tewake/internal/git
            - github.com/tewake/tewake/internal/proc
            - github.com/tewake/tewake/internal/sandbox$
            - github.com/tewake/tewake/internal/toolchain
            - github.com/tewake/tewake/internal/planfile
            - github.com/tewake/tewake/internal/journal
            - github.com/tewake/tewake/internal/forge$
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        agents:
          list-mode: lax
          files: ["**/internal/agent/**", "**/internal/submit/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/glob
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/role$
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/config
            - github.com/tewake/tewake/internal/rolefile
            - github.com/tewake/tewake/internal/git
            - github.com/tewake/tewake/internal/proc
            - github.com/tewake/tewake/internal/sandbox$
            - github.com/tewake/tewake/internal/toolchain
            - github.com/tewake/tewake/internal/agent$
            - github.com/tewake/tewake/internal/agent/stream
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        forges:
          list-mode: lax
          files: ["**/internal/forge/*/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/forge
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        work:
          list-mode: lax
          files: ["**/internal/turn/**", "**/internal/land/**", "**/internal/remote/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/glob
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/role$
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/config
            - github.com/tewake/tewake/internal/rolefile
            - github.com/tewake/tewake/internal/git
            - github.com/tewake/tewake/internal/proc
            - github.com/tewake/tewake/internal/sandbox$
            - github.com/tewake/tewake/internal/toolchain
            - github.com/tewake/tewake/internal/journal
            - github.com/tewake/tewake/internal/testrun
            - github.com/tewake/tewake/internal/isolate
            - github.com/tewake/tewake/internal/workspace
            - github.com/tewake/tewake/internal/agent$
            - github.com/tewake/tewake/internal/submit
            - github.com/tewake/tewake/internal/forge$
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        fleet:
          list-mode: lax
          files: ["**/internal/fleet/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/git
            - github.com/tewake/tewake/internal/proc
            - github.com/tewake/tewake/internal/sandbox$
            - github.com/tewake/tewake/internal/journal
            - github.com/tewake/tewake/internal/workspace
            - github.com/tewake/tewake/internal/agent$
            - github.com/tewake/tewake/internal/turn
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/glob
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/role$
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/config
            - github.com/tewake/tewake/internal/rolefile
            - github.com/tewake/tewake/internal/git
            - github.com/tewake/tewake/internal/proc
            - github.com/tewake/tewake/internal/sandbox$
            - github.com/tewake/tewake/internal/toolchain
            - github.com/tewake/tewake/internal/planfile
            - github.com/tewake/tewake/internal/journal
            - github.com/tewake/tewake/internal/status
            - github.com/tewake/tewake/internal/agent$
            - github.com/tewake/tewake/internal/turn
            - github.com/tewake/tewake/internal/land
            - github.com/tewake/tewake/internal/forge$
            - github.com/tewake/tewake/internal/remote
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        workflows:
          list-mode: lax
          files: ["**/internal/workflow/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/glob
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/role$
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/git
            - github.com/tewake/tewake/internal/toolchain
            - github.com/tewake/tewake/internal/planfile
            - github.com/tewake/tewake/internal/designdoc
            - github.com/tewake/tewake/internal/journal
            - github.com/tewake/tewake/internal/land
            - github.com/tewake/tewake/internal/engine
            - github.com/tewake/tewake/internal/workflow/steps
            - github.com/tewake/tewake/internal/forge$
            - github.com/tewake/tewake/internal/remote
            - github.com/tewake/tewake/internal/workflow/release
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
            - {pkg: os$, desc: every effect goes through the engine}
            - {pkg: os/exec, desc: every effect goes through the engine}
            - {pkg: database/sql, desc: every effect goes through the engine}
            - {pkg: net, desc: every effect goes through the engine}
        app:
          list-mode: lax
          files: ["**/internal/app/**", "**/internal/demo/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/glob
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/role$
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/config
            - github.com/tewake/tewake/internal/rolefile
            - github.com/tewake/tewake/internal/git
            - github.com/tewake/tewake/internal/proc
            - github.com/tewake/tewake/internal/sandbox$
            - github.com/tewake/tewake/internal/isolate
            - github.com/tewake/tewake/internal/toolchain
            - github.com/tewake/tewake/internal/planfile
            - github.com/tewake/tewake/internal/designdoc
            - github.com/tewake/tewake/internal/journal
            - github.com/tewake/tewake/internal/status
            - github.com/tewake/tewake/internal/workspace
            - github.com/tewake/tewake/internal/agent
            - github.com/tewake/tewake/internal/submit
            - github.com/tewake/tewake/internal/turn
            - github.com/tewake/tewake/internal/engine
            - github.com/tewake/tewake/internal/workflow
            - github.com/tewake/tewake/internal/fleet
            - github.com/tewake/tewake/internal/forge
            - github.com/tewake/tewake/internal/remote
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
        views:
          list-mode: lax
          files: ["**/internal/view/**", "!$test"]
          allow:
            - github.com/tewake/tewake/internal/check
            - github.com/tewake/tewake/internal/fault
            - github.com/tewake/tewake/internal/glob
            - github.com/tewake/tewake/internal/redact
            - github.com/tewake/tewake/internal/role$
            - github.com/tewake/tewake/internal/slug
            - github.com/tewake/tewake/internal/text
            - github.com/tewake/tewake/internal/planfile
            - github.com/tewake/tewake/internal/designdoc
            - github.com/tewake/tewake/internal/git$
            - github.com/tewake/tewake/internal/journal
            - github.com/tewake/tewake/internal/status
            - github.com/tewake/tewake/internal/app
          deny:
            - {pkg: github.com/tewake/tewake/internal, desc: imports point down the layers}
