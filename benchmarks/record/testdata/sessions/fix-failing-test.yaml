setup: |
  sed 's/ParseUint(hex, 16, 64)/ParseUint(hex, 10, 64)/' internal/jsonc/scalar.go > broken
  mv broken internal/jsonc/scalar.go
steps:
  - user: The tests in /tmp/demo/work/tare have started failing. Find out why and fix it.
  - call: shell.run_command
    args: {command: "cd tare && go test -count=1 -v ./..."}
    needs:
      - [lookup, "Which test fails and on what input?", "FAIL: TestStandardize", "0x1F, -0XA"]
      - [lookup, "Is the tokenizer package all right?", "PASS: TestCountAgreesWithLibrary"]
  - agent: The failure is on a hexadecimal number. I'll find where those are parsed.
    call: shell.run_command
    args: {command: "cd tare && grep -rn 'strconv\\.' --include='*.go' ."}
    needs:
      - [action, "Which file parses hexadecimal numbers?", "ParseUint(hex, 10, 64)"]
  - call: fs.read_text_file
    args: {path: /tmp/demo/work/tare/internal/jsonc/scalar.go}
    needs:
      - [whole, "Read the file in order to fix it."]
      - [action, "Which line converts the digits after 0x?", "strconv.ParseUint(hex, 10, 64)"]
  - agent: The digits are read in base 10.
    call: fs.edit_file
    args:
      path: /tmp/demo/work/tare/internal/jsonc/scalar.go
      edits: [{oldText: "strconv.ParseUint(hex, 10, 64)", newText: "strconv.ParseUint(hex, 16, 64)"}]
  - call: shell.run_command
    args: {command: "cd tare && go test -count=1 ./internal/jsonc ./internal/hosts"}
  - agent: Fixed. standardNumber read hexadecimal digits in base 10.
