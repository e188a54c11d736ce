version: "2"
run:
  build-tags: [peers]
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, unparam, copyloopvar, nolintlint]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
