steps:
  - user: I've been away. Catch me up on /tmp/demo/work/tare, especially the token counter.
  - call: git.git_status
    args: {path: /tmp/demo/work/tare}
  - call: git.git_log
    args: {path: /tmp/demo/work/tare, stat: true}
    needs:
      - [action, "Which commit changed the tokenizer?", 04d8b18]
      - [whole, "Summarise what has landed."]
      - [lookup, "Can a crash lose recorded calls?", "a killed recorder loses no answered call"]
  - agent: The counter was rewritten in 04d8b18.
    call: git.git_show
    args: {path: /tmp/demo/work/tare, object: 04d8b18}
    needs:
      - [lookup, "How does the new algorithm work?", "merged pair by pair"]
      - [lookup, "What text is it benchmarked on?", "Isaac.Newton-Opticks.txt"]
      - [lookup, "Is there a test that it does not allocate?", "TestCountingAllocatesNothing"]
      - [whole, "Review the commit."]
  - user: And what happened to the JSONC editor after it first landed?
  - call: git.git_diff
    args: {path: /tmp/demo/work/tare, source: bb0a347, target: HEAD, paths: [internal/jsonc]}
    needs:
      - [whole, "Review the change."]
  - call: git.git_blame
    args: {path: /tmp/demo/work/tare, filePath: internal/jsonc/edit.go}
    needs:
      - [lookup, "Which commit last touched Prepend?", "7d3d7e5"]
  - agent: The counter now splits text by hand and caches each piece's count. In the editor, Prepend learnt to take object members and Newline was added, both for the installer.
