steps:
  - user: The May incident review never made it into the on-call handbook. Add an entry for it. Both are in /tmp/demo/work/ops/docs.
  - call: fs.search_files
    args: {path: /tmp/demo/work/ops, pattern: "**/*.md"}
    needs:
      - [action, "Where is the write-up of the May incident?", reviews/2026-05-19.md]
  - call: fs.read_text_file
    args: {path: /tmp/demo/work/ops/docs/reviews/2026-05-19.md}
    needs:
      - [whole, "Read the review in order to write the entry."]
      - [lookup, "What got the stations working again?", Restarting one controller cures it]
  - call: fs.read_text_file
    args: {path: /tmp/demo/work/ops/docs/on-call.md}
    needs:
      - [whole, "Read the handbook to match its style and find the right place."]
      - [action, "Which heading should the new entry go before?", "### SettlementLate"]
  - agent: It belongs among the alerts, after StationsSilent.
    call: fs.edit_file
    args:
      path: /tmp/demo/work/ops/docs/on-call.md
      dryRun: true
      edits:
        - oldText: "### SettlementLate"
          newText: "### NoArrivals\n\nA station has had departures but no arrivals for an hour. Look at the duplicate counter in `dockgate` before you suspect a release: if it is climbing, the station's events are being dropped. Restart one controller, and if that cures it, the rest in batches.\n\n### SettlementLate"
  - user: Before you apply it, do the partner docs say anything about prices changing after a late return?
  - call: fs.read_text_file
    args: {path: /tmp/demo/work/ops/docs/partner-api.md}
    needs:
      - [multi, "When is the cost of a ride final and how are partners told of a change?", settled_at, ride.repriced]
      - [lookup, "When does the old API go away?", 30 June 2027]
  - agent: Yes. A price can change until settled_at is set, and partners get a ride.repriced event, so that page needs nothing.
