# Lints this repository's own code. To run reconcilelint under golangci-lint, see docs/golangci-lint.md.
version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
