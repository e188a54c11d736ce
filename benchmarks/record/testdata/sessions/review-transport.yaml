steps:
  - user: I have to review the transport layer in /tmp/demo/work/tare. Explain how it handles shutdown and what protects the HTTP listener.
  - call: fs.directory_tree
    args: {path: /tmp/demo/work/tare, excludePatterns: [.git]}
    needs:
      - [action, "Which file has the HTTP server?", listener.go]
      - [lookup, "Is there any code specific to Windows?", tree_windows.go]
  - call: shell.run_command
    args: {command: "cd tare && go doc -all ./internal/wire"}
    needs:
      - [lookup, "How big can a single message be?", "128 << 20"]
      - [lookup, "Can several goroutines send on one connection?", "blocks while the peer is not reading"]
      - [whole, "Give me an overview of the package."]
  - agent: Shutdown is in the relay and the child process.
    call: fs.read_multiple_files
    args: {paths: [/tmp/demo/work/tare/internal/wire/relay.go, /tmp/demo/work/tare/internal/wire/child.go, /tmp/demo/work/tare/internal/wire/tree_unix.go]}
    needs:
      - [whole, "Trace what happens when the client goes away."]
      - [lookup, "What stops the server from lingering if tare is killed outright?", "process group led by a guard"]
      - [lookup, "How long does a server get to quit?", "1500 * time.Millisecond"]
  - call: fs.read_multiple_files
    args:
      paths:
        - /tmp/demo/work/tare/internal/wire/listener.go
        - /tmp/demo/work/tare/internal/wire/listener_sessions.go
        - /tmp/demo/work/tare/internal/wire/session.go
        - /tmp/demo/work/tare/internal/wire/session_http.go
    needs:
      - [lookup, "Is there a cap on concurrent clients?", "maxSessions = 64"]
      - [lookup, "How does it defend against DNS rebinding?", "own name now resolves to this machine"]
      - [lookup, "What happens to a client that stops reading?", "stallTime = time.Minute"]
      - [whole, "Review these files for races."]
  - agent: When the client leaves, the relay closes the server's input, waits, and then ends its whole process tree. The listener checks Host and Origin, and wants a token before it binds anything but loopback.
