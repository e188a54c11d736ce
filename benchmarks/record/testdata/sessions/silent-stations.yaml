steps:
  - user: I'm on call for the first time and got a StationsSilent page. The handbook and logs are under /tmp/demo/work/ops. Walk me through it.
  - call: fs.directory_tree
    args: {path: /tmp/demo/work/ops}
    needs:
      - [action, "Which file is the runbook?", on-call.md]
  - call: fs.read_text_file
    args: {path: /tmp/demo/work/ops/docs/on-call.md}
    needs:
      - [lookup, "What do I do when stations stop reporting?", Below 11.4 volts, whctl stations failover]
      - [lookup, "How much can I refund without asking anyone?", "£2,500"]
      - [lookup, "When does an unanswered page escalate?", in seven minutes]
  - agent: The handbook says to check voltage first, then the carrier.
    call: fs.read_text_file
    args: {path: /tmp/demo/work/ops/logs/dockgate.log}
    needs:
      - [lookup, "Is any station running out of power?", st_047 supply at 11.3 V]
      - [lookup, "Is any station unable to connect and why?", certificate expired on 2026-10-17]
      - [lookup, "Did the one that went offline recover?", back after 212 s]
      - [lookup, "Was an engineer on site anywhere?", opened with key 12]
  - agent: st_047 dropped out on low voltage and is back. st_052 has an expired certificate and needs a visit with a cable. It isn't the carrier, so don't fail over.
