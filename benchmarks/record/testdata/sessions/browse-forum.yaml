steps:
  - user: I'm thinking of moving to Beacon Hill and commuting by hire bike. See what people say at http://127.0.0.1:8470/forum, and check the live numbers.
  - call: playwright.browser_navigate
    args: {url: "http://127.0.0.1:8470/forum"}
  - call: playwright.browser_snapshot
    needs:
      - [lookup, "Is there another place nearby to try when the station is empty?", behind the reservoir]
      - [lookup, "Does the company plan any incentive for riding uphill?", earns 40p of credit]
      - [lookup, "Is there an easier route back up?", the old tramway]
      - [whole, "Sum up the discussion for me."]
      - [action, "Which link shows current availability?", ref of link "Stations", "Stations"]
  - agent: It empties early, though a second van has helped. Now the live list.
    call: playwright.browser_click
    args: {element: Stations link, target: ref of link "Stations"}
  - call: playwright.browser_snapshot
    needs:
      - [lookup, "How up to date is the count for Beacon Hill?", "Beacon Hill", "06:59:26"]
      - [lookup, "Which stations cannot be used at present?", "Quay Street", "Closed"]
      - [lookup, "When did the station by the golf course last report?", "Golf Links", "06:57:50"]
  - agent: Expect Beacon Hill to run out before eight on bad days. Reservoir Lane is the locals' fallback, and from 1 December riding a classic bike up earns 40p of credit.
