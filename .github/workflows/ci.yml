name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: golang:1.26-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install --yes bzip2
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
