steps:
  - user: Open the workshop page at http://127.0.0.1:8470/staff/workshop. I want to know what has been going wrong with batteries, and why the stock panel is missing.
  - call: playwright.browser_navigate
    args: {url: "http://127.0.0.1:8470/staff/workshop"}
  - call: playwright.browser_snapshot
    needs:
      - [action, "Which field narrows the list to one kind of repair?", ref of textbox "Part", "Part"]
      - [lookup, "When was the most recent rear light failure on E1474 logged?", "5 Oct 06:36"]
      - [lookup, "Which job covers the vandalised tyre on E1016?", "W5570"]
      - [lookup, "Which bike was job 5577 about?", "C1235"]
  - agent: I'll filter the jobs by part.
    call: playwright.browser_type
    args: {element: Part filter, target: ref of textbox "Part", text: battery, submit: true}
  - call: playwright.browser_snapshot
    needs:
      - [whole, "What are the recurring battery faults and how common is each?"]
      - [multi, "When has the pack of E1290 been worked on?", "9 Aug 04:27", "24 Sep 02:09"]
      - [lookup, "How far back does the list go?", "22 Jul 01:50"]
  - call: playwright.browser_console_messages
    args: {level: error}
    needs:
      - [lookup, "Why did the stock panel not load?", stock levels unavailable]
  - agent: The faults are corroded contacts, a weak cell group, worn latches and cracked cases. The stock panel is missing because /staff/parts-stock.json returns 404.
