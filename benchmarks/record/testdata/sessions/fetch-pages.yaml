steps:
  - user: I'm writing a council leaflet on the bike scheme for low-income and disabled residents. Get the facts from the site at http://127.0.0.1:8470.
  - agent: Prices and conditions should be in the rider agreement.
    call: shell.run_command
    args: {command: "curl -s http://127.0.0.1:8470/terms"}
    needs:
      - [multi, "Is there a cheap pass for people on benefits and what does it cost?", £12.00 a year, Pension Credit]
      - [lookup, "Is there a weight limit for riders?", 118 kilograms]
      - [lookup, "How long is location data tied to a person?", after 28 days]
      - [lookup, "Can the bikes be used for delivery jobs?", courier licence]
  - call: shell.run_command
    args: {command: "curl -s http://127.0.0.1:8470/help"}
    needs:
      - [lookup, "What is offered to people who cannot ride an ordinary bicycle?", side-by-side tandem]
      - [lookup, "Can someone without a mobile phone use it?", five-digit release code]
      - [lookup, "Can an adult learn to ride anywhere?", first Saturday of the month]
  - agent: The leaflet should list the nearest stations too.
    call: shell.run_command
    args: {command: "curl -s http://127.0.0.1:8470/stations"}
    needs:
      - [whole, "List the stations district by district."]
      - [lookup, "What is the address of the page for the stop at the church?", "/stations/st_029"]
  - call: shell.run_command
    args: {command: "curl -si http://127.0.0.1:8470/accessibility"}
  - agent: Open Door costs £12.00 a year and can be paid in cash at libraries. Adapted cycles are lent free in Victoria Gardens. Their accessibility page is a dead link, so don't print it.
