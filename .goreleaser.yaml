version: 2
project_name: tare

builds:
  - main: ./cmd/tare
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs, benchmarks/README.md]

checksum:
  name_template: checksums.txt

changelog:
  disable: true # CHANGELOG.md is written for users
