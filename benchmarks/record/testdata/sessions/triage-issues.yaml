steps:
  - user: Help me plan the sprint. Our open issues are at http://127.0.0.1:8470/api/issues. Anything that costs riders money or stops them riding comes first.
  - call: shell.run_command
    args: {command: "curl -s http://127.0.0.1:8470/api/issues"}
    needs:
      - [lookup, "Is there a report of customers being billed twice and what causes it?", includes the attempt number]
      - [lookup, "Do we have any screen reader problems?", clustered annotations]
      - [lookup, "What would suit a newcomer to the team?", set up the controller simulator]
      - [lookup, "How much downtime will the database upgrade need?", 94 seconds without writes]
      - [whole, "Rank all of the open issues by harm to riders."]
      - [action, "Which ticket is about slow unlocking on Mondays?", "865", "Unlocks time out"]
  - agent: Three are marked urgent. The Monday timeouts have a discussion, so I'll read that.
    call: shell.run_command
    args: {command: "curl -s http://127.0.0.1:8470/api/issues/865/comments"}
    needs:
      - [lookup, "What did the team settle on?", keep a counter on the rider row]
      - [lookup, "Why not run the report on the replica?", bloated the events table]
      - [lookup, "How much slower is the non-blocking refresh?", from 6 minutes to 19]
  - agent: First the Monday unlock timeouts (concurrent refresh now, a counter later), then the duplicate deposits, then the Open Door renewals. The receipt bug has to land before the clocks change on the 25th.
