steps:
  - user: Riders couldn't unlock bikes for a few minutes just after seven this morning. The logs are in /tmp/demo/work/ops/logs. What happened?
  - call: shell.run_command
    args: {command: "wc -l ops/logs/*"}
  - agent: The service log is short enough to read.
    call: shell.run_command
    args: {command: "cat ops/logs/rides.jsonl"}
    needs:
      - [multi, "What set off the failures?", council-weekly-usage, AccessShareLock on rider_weeks]
      - [lookup, "Who stepped in to fix it?", dmoyo]
      - [lookup, "Did anything crash and where?", "keeper.go:141"]
      - [lookup, "Which version was deployed?", 2026.42.3]
      - [lookup, "Rider rd_3372 has complained. Which request was theirs?", "f6fc5d487fb0dc23"]
  - agent: A reporting job held a lock. I'll see how that looked from outside.
    call: shell.run_command
    args: {command: "grep -E '\" 50[0-9] ' ops/logs/access.log"}
    needs:
      - [multi, "When did the errors start and stop?", "07:02:01", "07:04:29"]
      - [whole, "Which clients were hit and how often?"]
  - call: shell.run_command
    args: {command: "tail -n 150 ops/logs/access.log"}
    needs:
      - [lookup, "Is anyone still calling the old API?", HarbourHotelConcierge]
      - [lookup, "Was the unlock from 198.51.100.233 accepted?", "198.51.100.233", "409 8490"]
  - agent: The council-weekly-usage job locked rider_weeks, unlocks queued behind it until the pool ran dry, and it ended when dmoyo cancelled pid 48213. There was also a panic at keeper.go:141, which needs its own fix.
