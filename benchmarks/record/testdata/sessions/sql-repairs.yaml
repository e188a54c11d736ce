steps:
  - user: The frame supplier is visiting tomorrow. Pull what the workshop has found, and which bikes keep coming back.
  - call: db.execute_sql
    args: {sql: "select * from workshop_jobs limit 5"}
  - agent: Wrong table name. I'll list them.
    call: db.search_objects
    args: {object_type: table}
    needs:
      - [action, "Which table holds the workshop's jobs?", repairs]
  - call: db.execute_sql
    args: {sql: "select r.*, b.kind, b.odometer_km from repairs r join bikes b on b.number = r.bike where part = 'frame' order by opened_at"}
    needs:
      - [whole, "Which of these are the manufacturer's fault rather than vandalism?"]
      - [multi, "Which bikes have had structural failures?", "C1526", "E2745", "C2607", "C1583"]
      - [lookup, "When did E2101 come in?", "2026-07-31 17:35:00"]
      - [lookup, "What did the parts for job 5582 cost?", "6353"]
  - call: db.execute_sql
    args: {sql: "select bike, count(*) as jobs, group_concat(part, ', ') as parts, sum(parts_pence) as pence from repairs group by bike having jobs > 1 order by jobs desc"}
    needs:
      - [lookup, "Which bike has been in most often?", "E1002"]
      - [lookup, "How much have we spent on C1107?", "15102"]
      - [lookup, "What has gone wrong with E1897?", "E1897", "9541"]
  - agent: The point to raise is the hairline crack at the head tube weld, which recurs across bikes. Slipping saddle clamps come second. Most of the rest is misuse.
