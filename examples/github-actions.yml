# Save as .github/workflows/reconcilelint.yml in the operator's repository.
name: reconcilelint

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  reconcilelint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - name: Clone reconcilelint
        uses: actions/checkout@v6
        with:
          repository: your-org/reconcilelint # where you keep your clone
          ref: main # better, a commit
          # token: ${{ secrets.RECONCILELINT_TOKEN }} # for a private clone, which the default token cannot read
          path: .reconcilelint-src
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          # reconcilelint cannot read code for a newer Go than the one that built it.
          go-version: stable
          cache-dependency-path: |
            go.sum
            .reconcilelint-src/go.sum

      - name: Install reconcilelint
        run: go install -C .reconcilelint-src -buildvcs=true ./cmd/reconcilelint
        env:
          GOWORK: "off" # the clone is no part of the operator's workspace, if it has one

      - name: Lint
        run: reconcilelint -format=github ./...
