steps:
  - user: Before we ship /tmp/demo/work/tare, check where it reads the environment, which errors users can see, and what it depends on.
  - call: shell.run_command
    args: {command: "cd tare && grep -rnE -B2 -A2 'os\\.(Getenv|LookupEnv|Environ)' --include='*.go' --exclude='*_test.go' ."}
    needs:
      - [lookup, "How can a user move the data directory on Linux?", XDG_DATA_HOME]
      - [whole, "List every variable that it reads."]
  - call: shell.run_command
    args: {command: "cd tare && grep -rnE 'errors\\.New|Errorf' --include='*.go' --exclude='*_test.go' ."}
    needs:
      - [lookup, "What does a user see if the file is edited by something else during a write?", changed meanwhile]
      - [whole, "Are the messages worded consistently?"]
      - [lookup, "What is reported for very deeply nested input?", "JSON nested deeper than"]
  - call: fs.read_text_file
    args: {path: /tmp/demo/work/tare/go.mod}
    needs:
      - [lookup, "Which SQLite driver is it on?", modernc.org/sqlite v1.64.0]
  - call: fs.read_text_file
    args: {path: /tmp/demo/work/tare/internal/prices/prices.yaml}
    needs:
      - [lookup, "How old is the price list?", "date: 2027-01-02"]
  - agent: It reads its own variables and each host's location overrides, and hands the environment on to the servers that it starts. The errors name their cause. The price table is dated, so it needs a refresh before each release.
