# goreleaser release --snapshot --clean    builds every package into dist/
version: 2
project_name: askbridge

builds:
  - main: ./cmd/askbridge
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README*
      - docs
      - src: "packaging/{{ .Os }}/*"
        strip_parent: true
        info:
          mode: 0o755
      - configs/*.toml
      - configs/*.json
      - configs/alerts.yaml
      - configs/askbridge.service
      - src: channels/slack/slack-manifest.yaml
        dst: configs
        strip_parent: true

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    description: |-
      Let an AI agent stop, ask a person, and go on
      Questions are stored, and sent to chat channels and a web console.
      The first answer resumes the agent.
    maintainer: The askbridge authors
    license: MIT
    section: utils
    dependencies: [ca-certificates]
    contents:
      - src: LICENSE
        dst: /usr/share/doc/askbridge/copyright
      - src: docs
        dst: /usr/share/doc/askbridge/docs
        type: tree
      - src: configs/*.toml
        dst: /usr/share/doc/askbridge/configs/
      - src: configs/*.json
        dst: /usr/share/doc/askbridge/configs/
      - src: configs/askbridge.service
        dst: /usr/share/doc/askbridge/configs/
      - src: configs/alerts.yaml
        dst: /usr/share/doc/askbridge/configs/
      - src: channels/slack/slack-manifest.yaml
        dst: /usr/share/doc/askbridge/configs/

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .ShortCommit }}"

# The packages are built, and published nowhere.
release:
  disable: true
