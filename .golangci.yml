version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usetesting
  settings:
    depguard:
      rules:
        imports-point-inward:
          files:
            - ${base-path}/core/**
            - ${base-path}/internal/**
            - ${base-path}/gpu-bridge/**
          deny:
            - { pkg: github.com/rollscope/rollscope$, desc: only the command line embeds the page }
            - { pkg: github.com/rollscope/rollscope/cli, desc: shells import the core and never the reverse }
            - { pkg: github.com/rollscope/rollscope/server, desc: shells import the core and never the reverse }
            - { pkg: github.com/rollscope/rollscope/wasm, desc: shells import the core and never the reverse }
        server-is-below-the-command-line:
          files:
            - ${base-path}/server/**
          deny:
            - { pkg: github.com/rollscope/rollscope$, desc: only the command line embeds the page }
            - { pkg: github.com/rollscope/rollscope/cli, desc: the command line starts the server }
            - { pkg: github.com/rollscope/rollscope/wasm, desc: the shells do not know each other }
        core-is-portable:
          files:
            - ${base-path}/core/**
            - "!$test"
          deny:
            - { pkg: os, desc: the core reads files through io/fs }
            - { pkg: path/filepath, desc: io/fs paths are handled by package path }
            - { pkg: syscall, desc: the core runs both natively and in a browser }
            - { pkg: golang.org/x/sys, desc: the core runs both natively and in a browser }
            - { pkg: net$, desc: only the shells use the network }
            - { pkg: net/http, desc: only the shells use the network }
            - { pkg: github.com/gorilla/websocket, desc: only the shells use the network }
            - { pkg: github.com/rollscope/rollscope/internal/, desc: internal holds what the native shells share }
            - { pkg: github.com/rollscope/rollscope/gpu-bridge, desc: a shell picks the back end }
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # A deferred Close follows a read; code that writes checks its Close by hand.
      - linters: [errcheck]
        source: defer .*\.Close\(\)
      # The emitters of machine code ask the system for memory and for the processor's features, behind build tags.
      - linters: [depguard]
        path: core/engine/(native|x86|neon)/
        text: golang.org/x/sys
      # In a browser, the wasm back end hands its modules to JavaScript.
      - linters: [depguard]
        path: core/engine/wasm/browser.go
        text: syscall/js

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
