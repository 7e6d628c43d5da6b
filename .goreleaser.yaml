version: 2
project_name: codexd

before:
  hooks:
    - go run ./cmd/codexd/internal/manual .cache/manual
    - sh -c 'gzip -9nf .cache/manual/man/*.1'

builds:
  - main: ./cmd/codexd
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    # Go stamps the version from the git tag, and --version reads it from there.
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - docs/*
      - src: .cache/manual/man/*
        dst: man
      - src: .cache/manual/completions/*
        dst: completions

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The codexd authors
    description: Search, review and watch your Codex CLI sessions
    license: MIT
    section: devel
    suggests: [git]
    contents:
      - src: .cache/manual/man/*.1.gz
        dst: /usr/share/man/man1/
      - src: .cache/manual/completions/codexd.bash
        dst: /usr/share/bash-completion/completions/codexd
      - src: .cache/manual/completions/_codexd
        dst: /usr/share/zsh/vendor-completions/_codexd
      - src: .cache/manual/completions/codexd.fish
        dst: /usr/share/fish/vendor_completions.d/codexd.fish
      - src: LICENSE
        dst: /usr/share/doc/codexd/copyright
      - src: docs/*
        dst: /usr/share/doc/codexd/

release:
  draft: true
