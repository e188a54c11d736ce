steps:
  - user: We can afford one more van round in the morning. From the rides database, where should it go?
  - call: db.search_objects
    args: {object_type: table, detail_level: full}
    needs:
      - [action, "Which columns say where a trip began and ended?", from_station, to_station]
      - [whole, "Learn the schema in order to write the queries."]
  - agent: I'll compare morning departures with arrivals at each station.
    call: db.execute_sql
    args:
      sql: >-
        select s.id, s.name, s.district, s.docks, sum(r.from_station = s.id) as departures, sum(r.to_station = s.id) as arrivals
        from stations s join rides r on s.id in (r.from_station, r.to_station)
        where time(r.started_at) between '06:00' and '10:00' group by s.id order by s.name
    needs:
      - [whole, "Which stations lose the most bikes in the morning?"]
      - [lookup, "What is the id of the students' station?", "st_016"]
  - user: While you're there, finance asked about unusually long rides.
  - call: db.execute_sql
    args: {sql: "select * from rides order by seconds desc limit 80"}
    needs:
      - [lookup, "Which was the longest ride?", "ride_1ccf5d2e5d", "14185"]
      - [lookup, "Rider rd_52d4 disputes a bill. Which ride was it and what did we charge?", "ride_ecb1c46b0e", "966"]
      - [lookup, "When was bike C2107 kept out for a long time?", "2026-10-09 11:08:59"]
  - call: db.execute_sql
    args: {sql: "select pass, count(*) as rides, round(avg(seconds) / 60.0, 1) as minutes, sum(charge_pence) / 100.0 as pounds from rides group by pass"}
    needs:
      - [whole, "How do the passes compare?"]
  - agent: Lido, Cemetery Gates and Maritime Museum lose the most bikes before ten, so start there. The longest ride, ride_1ccf5d2e5d, lasted just under four hours and was charged £11.46.
