# The manifest for `golangci-lint custom`, which builds bin/golangci-lint with reconcilelint in it.
# That command reads only .custom-gcl.yml, which is a link to this file.
version: v2.15.0
name: golangci-lint
destination: bin
plugins:
  - module: github.com/reconcilelint/reconcilelint
    import: github.com/reconcilelint/reconcilelint/plugin
    path: .
