version: "2"

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/intray/intray]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - intrange
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    errcheck:
      exclude-functions:
        # Deferred after a commit, it fails by design.
        - (github.com/jackc/pgx/v5.Tx).Rollback
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable:
        - require-error # a test may go on after a wrong error, to report more

    # Imports point down: cmd > web and server > features > ledger > item, auth, db.
    # Tests may import what they need to set a scene. The longest matching prefix decides.
    depguard:
      rules:
        worker:
          list-mode: lax
          files: ["**/cmd/internal/worker/**", "!$test"]
          allow: [github.com/intray/intray/cmd/internal/worker, github.com/intray/intray/server/api]
          deny:
            - { pkg: github.com/intray/intray, desc: a worker knows the server only through server/api }
        remote-commands:
          list-mode: lax
          files: ["**/cmd/internal/cli/remote/**", "!$test"]
          allow:
            - github.com/intray/intray/cmd/internal/cli/datadir
            - github.com/intray/intray/cmd/internal/cli/tasklist
            - github.com/intray/intray/server/api
          deny:
            - { pkg: github.com/intray/intray, desc: remote commands know the server only through server/api }
        local-commands:
          list-mode: lax
          files: ["**/cmd/internal/cli/{connect,datadir,desk,tasklist}/**", "!$test"]
          allow:
            - github.com/intray/intray/cmd/internal
            - github.com/intray/intray/db/archive # to tell an export from a list of tasks
            - github.com/intray/intray/server/api
          deny:
            - { pkg: github.com/intray/intray, desc: "only package cli itself runs a server or opens a database" }
        web:
          list-mode: lax
          files: ["${config-path}/web/**", "!$test"]
          deny:
            - { pkg: github.com/intray/intray/cmd, desc: imports point down }
        server:
          list-mode: lax
          files: ["${config-path}/server/**", "!$test"]
          deny:
            - { pkg: github.com/intray/intray/cmd, desc: imports point down }
            - { pkg: github.com/intray/intray/web, desc: cmd mounts web on the server }
        features:
          list-mode: lax
          files: ["${config-path}/server/*/**", "!**/server/*test/**", "!$test"]
          deny:
            - { pkg: github.com/intray/intray/server$, desc: the server assembles the features }
        ledger:
          list-mode: lax
          files: ["**/server/ledger/**", "!$test"]
          allow: [github.com/intray/intray/server/api, github.com/intray/intray/server/item, github.com/intray/intray/server/ledger]
          deny:
            - { pkg: github.com/intray/intray/server, desc: the ledger knows no feature by name }
        rules:
          list-mode: lax
          files: ["**/server/item/**", "!$test"]
          allow: [github.com/intray/intray/server/api, github.com/intray/intray/server/item]
          deny:
            - { pkg: github.com/intray/intray, desc: the rules are pure }
            - { pkg: github.com/jackc/pgx, desc: the rules do no I/O }
            - { pkg: os, desc: the rules do no I/O }
        api:
          list-mode: lax
          files: ["**/server/api/**", "!$test"]
          deny:
            - { pkg: github.com/intray/intray, desc: the wire types stand alone }
        auth:
          list-mode: lax
          files: ["${config-path}/auth/**", "!$test"]
          allow: [github.com/intray/intray/auth, github.com/intray/intray/db]
          deny:
            - { pkg: github.com/intray/intray, desc: auth knows nothing of items or the server }
        db:
          list-mode: lax
          files: ["${config-path}/db/**", "!$test"]
          allow: [github.com/intray/intray/db, github.com/intray/intray/migrations]
          deny:
            - { pkg: github.com/intray/intray, desc: db is at the bottom }

  exclusions:
    presets:
      # Errors from Close, Remove and printing, where nothing more can be done.
      - std-error-handling
    rules:
      # A test's requests and processes end with the test.
      - { path: _test\.go, linters: [noctx] }
