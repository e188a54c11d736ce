steps:
  - user: A journey planner says our open feed sends people to a closed station. Check the feed on 127.0.0.1:8470 against last week's counts in /tmp/demo/work/ops/exports.
  - call: shell.run_command
    args: {command: "curl -s http://127.0.0.1:8470/gbfs/station_status.json"}
    needs:
      - [lookup, "Which station is not hiring out bikes?", "st_018", "false"]
      - [lookup, "When did st_058 last report?", "1792393062"]
      - [whole, "Do the counts add up at every station?"]
  - agent: One station is not renting. I need its name.
    call: shell.run_command
    args: {command: "curl -s http://127.0.0.1:8470/gbfs/station_information.json"}
    needs:
      - [lookup, "What is st_018 called?", "Quay Street"]
      - [lookup, "Where exactly is the station at the sailing club?", "50.7077", "-3.5047"]
      - [lookup, "What id does the cemetery station have?", "st_021"]
  - call: fs.list_directory
    args: {path: /tmp/demo/work/ops/exports}
    needs:
      - [action, "What is the export called?", station-counts.csv]
  - call: fs.read_text_file
    args: {path: /tmp/demo/work/ops/exports/station-counts.csv}
    needs:
      - [lookup, "Did anyone ride from Quay Street on the 18th?", "2026-10-18,st_018,Quay Street,Northfield,12,9"]
      - [lookup, "How busy was the park and ride on 13 October?", "2026-10-13,st_039,Park and Ride,Tern Valley,10,8"]
      - [whole, "Which stations were busiest over the week?"]
  - agent: Quay Street (st_018) is marked as not renting, but the feed still gives it a count of bikes, so a planner that ignores is_renting will send people there. The export shows rides there all week, which is worth a look too.
