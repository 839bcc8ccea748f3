version: "2"

run:
  allow-parallel-runners: true
  build-tags: [bench, stress]

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell # with no locale it accepts British and American spelling
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/renderscope/renderscope

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
