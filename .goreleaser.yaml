# The release archives. docs/development.md, "Releasing", has the commands.
version: 2
project_name: tewake

before:
  hooks:
    - go run ./scripts/extras .extras

builds:
  - main: ./cmd/tewake
    binary: bin/tewake
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/tewake/tewake/internal/cli.released=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# An archive is laid out as a prefix, such as ~/.local or /usr/local.
archives:
  - formats: [tar.gz]
    files:
      - {src: .extras/share, dst: share}
      - {src: LICENSE, dst: share/doc/tewake/LICENSE}
      - {src: "README*.md", dst: share/doc/tewake}
      - {src: docs, dst: share/doc/tewake/docs}

checksum:
  name_template: checksums.txt

# The archives are only built. Whoever releases them chooses where.
release:
  disable: true
changelog:
  disable: true
