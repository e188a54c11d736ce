steps:
  - user: I hired a Wheelhouse bike yesterday (http://127.0.0.1:8470). The app says I'm still riding, and £35 has gone from my account. What do I do, and what's the worst this could cost me?
  - agent: I'll start with their help pages.
    call: playwright.browser_navigate
    args: {url: "http://127.0.0.1:8470/"}
  - call: playwright.browser_snapshot
    needs:
      - [action, "Where do I click to get support?", ref of link "Help centre", "Help centre"]
      - [lookup, "Is anything out of action at the moment?", closed until 23 October]
  - call: playwright.browser_click
    args: {element: Help centre link, target: ref of link "Help centre"}
  - call: playwright.browser_snapshot
    needs:
      - [lookup, "What should I do if the app thinks I still have the bike?", I returned this bike, within two hours]
      - [lookup, "What is the customer service phone number?", 01632 960 417]
      - [lookup, "Where does lost property end up?", 4 Ropewalk Yard]
      - [action, "Which link leads to the terms and conditions?", ref of link "rider agreement", "rider agreement"]
  - agent: Such rides usually close by themselves. The agreement should explain the £35 and the worst case.
    call: playwright.browser_click
    args: {element: rider agreement link, target: ref of link "rider agreement"}
  - call: playwright.browser_snapshot
    needs:
      - [lookup, "When do I get the £35 back?", eight working days]
      - [lookup, "What is the most I could be charged for a bike that never comes back?", £875 for an electric one]
      - [multi, "How long do I have to dispute a bill and who do I appeal to?", within sixty days, Transport Ombudsman]
      - [whole, "Is there anything else in these terms that I should worry about?"]
  - agent: The £35 is a hold, not a charge, and can take eight working days to clear. Choose "I returned this bike" on the ride now, because after 24 hours a bike counts as missing (£310, or £875 if electric). You have sixty days to query a charge.
