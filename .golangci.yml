version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - containedctx
    - copyloopvar
    - depguard
    - dupword
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - fatcontext
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - gosec
    - intrange
    - makezero
    - mirror
    - misspell
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - nosprintfhostport
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        assertions:
          deny:
            - pkg: github.com/stretchr/testify
              desc: Compare with go-cmp.
            - pkg: github.com/onsi
              desc: Compare with go-cmp.
        product:
          files: ["!$test", "!**/test/**"]
          deny:
            - pkg: github.com/function-materialize/function-materialize/test
              desc: The product holds nothing of the rig or the simulator.
    gocognit:
      min-complexity: 30
    gosec:
      excludes:
        - G101 # Takes the name of a Secret or of its key for a credential.
        - G204 # Programs are started with an argument list, never through a shell.
        - G304 # Reading the files that the user names is the point.
    misspell:
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      - path: ^internal/cli/exit/ # These read as exit.Refused.
        linters: [errname]
      - path: (_test\.go$|^test/|^internal/dev/)
        linters: [gosec]
      - path: _test\.go$
        linters: [gocognit, containedctx, unparam]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/function-materialize/function-materialize]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
