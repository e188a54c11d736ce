# The tracker of the made-up Wheelhouse, newest first. Ids, dates and links are generated.
- title: Receipt shows a negative duration for rides across the clock change
  labels: [bug, billing]
  body: |
    Found while testing ahead of the 25th. A ride from 01:50 BST to 01:10 GMT is twenty minutes long, but the PDF says `-40 min`. The charge is right, since pricing works in UTC. Only `receipt.Render` subtracts local times.

    Last year eleven people got one of these and one of them sent it to the newspaper.
- title: Unlocks time out while the weekly usage report runs
  labels: [bug, rides, urgent]
  body: |
    ### What happens
    On Monday mornings unlock latency goes from about 300 ms to the full timeout for several minutes.

    ### Why, I think
    The council's report was moved off the standby in September because replication kept cancelling it. It now runs on the primary, and refreshes a materialized view that the unlock path also reads.

    ### Options
    1. Refresh concurrently (needs a unique index).
    2. Move it back and turn on `hot_standby_feedback`.
    3. Run it at night, and hope.
  comments:
    - Confirmed from this morning's logs. Every waiting query was behind the same lock.
    - I'd rather not do 2. Last time we had feedback on, a forgotten psql session bloated the events table by 30 GB over a weekend.
    - Why does unlocking read a reporting view at all?
    - It checks how many recovery fees the rider has had this year, for the suspension rule. Somebody (me) noticed the view already had the number.
    - "Tried 1 on a copy of production. The refresh goes from 6 minutes to 19, but readers never wait. The unique index is on (rider_id, week) and takes 410 MB."
    - The council's contract says that the figures are due by noon on Monday and must include Sunday, and settlement isn't done until five. So 3 leaves a narrow window.
    - "Decision from stand-up: do 1 today as a stopgap, then keep a counter on the rider row so that the unlock path never touches the view. Priyanka takes the second part."
    - Please also set a lock_timeout on the rides role. Failing in two seconds with a clear error would have saved me half an hour.
- title: VoiceOver reads every map pin as "button"
  labels: [bug, app, accessibility]
  body: A partially sighted member who rides with his daughter reports that since 6.3 the pins have no labels, so he has to open each to learn its name. They used to say the station and the number of bikes. Probably lost when we moved to clustered annotations.
- title: Let members pause an annual pass
  labels: [feature, billing]
  body: |
    Support gets around thirty requests a month, mostly for pregnancy, injury or a term abroad. Today the only answer is to cancel.

    Proposal: one pause per year, of four to twelve weeks, which moves the renewal date. Finance wants to know how it affects deferred revenue before we promise anything.
- title: Feed counts bikes with a red spanner as available
  labels: [bug, feed]
  body: "`num_bikes_available` should exclude them, and does, until the station reconnects. The snapshot that a controller sends on connect has no fault flags, so we overwrite what we knew. People walk to a station showing three bikes and find three broken ones."
- title: Upgrade Postgres from 14 before support ends
  labels: [chore, database]
  body: |
    - [x] Check extensions (PostGIS needs 3.4 first)
    - [x] Rehearse on staging with logical replication
    - [ ] Copy sequences at cut-over
    - [ ] Agree a window with operations

    The rehearsal needed 94 seconds without writes. Not in December, please.
- title: Kiosk freezes if the card is removed during language selection
  labels: [bug, kiosk]
  body: Reproduced on the test rack with the older Veriton reader only. The screen stays on the flags until the watchdog restarts it four minutes later. Tourists assume that it has taken their money.
- title: Webhook retries hammer partners who return 410
  labels: [bug, partner-api]
  body: A hotel chain shut down its endpoint and we've sent it 212,000 requests since. Gone should disable the subscription and e-mail the contact. We could do the same after a week of nothing but failures.
- title: Show battery range in kilometres instead of per cent
  labels: [feature, app]
  body: In interviews, seven of nine riders could not say whether 30% would get them home. It would, nearly always, yet they walk past those bikes, so the full ones are overused. Needs a cautious estimate that allows for cold.
- title: "Flaky: TestHoldExpiresWhileReleasing"
  labels: [chore, rides]
  body: |
    Fails about one run in forty on CI, never on a laptop.

    ```
    hold_test.go:188: state = "abandoned", want "active"
    ```

    It sleeps for real. Give it the fake clock, but first make sure the race it has found isn't a true one.
- title: Open Door renewals are rejected when the surname has an apostrophe
  labels: [bug, accounts, urgent]
  body: The eligibility service at the council compares names exactly, and iPhones type a curly apostrophe. At least 17 people have been told they no longer qualify. Library staff have been working round it by retyping the name. Normalise before sending, and write to those affected.
- title: Van app should work in the underpass
  labels: [feature, operations]
  body: Crews lose signal at the two stations under the viaduct and can't scan bikes out, so they note the numbers on their hands and enter them later. Queue scans locally and send them when possible.
- title: Remove the v2 trips endpoint
  labels: [chore, partner-api]
  body: Blocked until the switch-off date. Three clients still call it; the only one with real traffic is the Transit Pal journey planner, who say their migration is planned for February.
- title: Password reset reveals whether an address has an account
  labels: [bug, accounts, security]
  body: The message is the same either way, but the reply takes about 700 ms longer when we really send mail. Hand the sending to the queue. Reported through the disclosure inbox; we owe the reporter an answer by the end of the month.
- title: Welsh translation overflows the unlock button
  labels: [bug, app]
  body: It is cut to "Datgloi'r b…" on small phones. Let the button wrap to two lines. German has the same trouble on the pass screen.
- title: Charge docks at night when electricity is cheap
  labels: [feature, firmware]
  body: |
    Mains stations start charging the moment a bike arrives, which for most is the evening peak. Our tariff is a third of the price after 23:30. Deferring bikes above half charge would save roughly £6,200 a year by my sums.

    Must fail towards charging if the controller's clock is unset.
- title: Open data export drops trips that end after midnight on the last day
  labels: [bug, data]
  body: A researcher at the university noticed that they are in neither month's file. One query filters on the start time and the other on the end. About sixty trips a month, back to 2023. We should republish and add a note.
- title: Duplicate charge when the processor answers after our timeout
  labels: [bug, billing, urgent]
  body: For deposits, unlike ride charges, the idempotency key includes the attempt number, which defeats its purpose. Seen 43 times on the day of the processor's slowdown. The holds lapse by themselves, but £70 missing for a week matters to people.
- title: Document how to set up the controller simulator
  labels: [docs, good first issue]
  body: Both of this year's new starters lost a day to it. The README doesn't mention the broker's test certificates, or that on a Mac port 5000 is taken by AirPlay.
- title: Alert on docks that are never used
  labels: [feature, operations]
  body: A dock with a bent guide plate looks free for ever, so the station never shows as full and riders can't claim their extra time. If its neighbours have each had twenty returns and it has had none, open a work order.
- title: Android app drains the battery after a ride ends
  labels: [bug, app]
  body: The location service is stopped by the push that says the ride is over. When the push is lost, as it often is under aggressive power saving, we keep the GPS on until the app is next opened. Poll the ride as well. This is the top complaint in our store reviews.
- title: Keep fob list under the controller's flash limit
  labels: [chore, firmware]
  body: The nightly list is at 87% of its partition and grows about a point a month. Dropping fobs unused for two years buys time; they would still work whenever the station is online. A Bloom filter was suggested, but a false positive gives away a bike.
