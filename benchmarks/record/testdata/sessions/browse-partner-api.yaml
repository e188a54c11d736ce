steps:
  - user: We're a hotel in Aldermouth and want guests to unlock bikes from our app. Read the API docs at http://127.0.0.1:8470/developers and tell me what we need to handle.
  - call: playwright.browser_navigate
    args: {url: "http://127.0.0.1:8470/developers"}
  - call: playwright.browser_snapshot
    needs:
      - [lookup, "How do we avoid unlocking two bikes if a request is sent twice?", Idempotency-Key, last 36 hours]
      - [lookup, "How do we check that a callback really came from them?", compute HMAC-SHA256]
      - [lookup, "Can we simulate a guest who does not bring the bike back?", T0009]
      - [lookup, "Which error means that the bike is broken?", awaiting_mechanic]
      - [action, "Is there a version of the site in Japanese?", ref of link "日本語", "日本語"]
  - agent: You need idempotency keys, signed webhooks and the releasing state. The sandbox has bikes that jam or never return.
  - user: Good. 日本からのお客様が多いので、日本語の案内に何が書いてあるかも確認してください。
  - call: playwright.browser_click
    args: {element: Japanese link, target: ref of link "日本語"}
  - call: playwright.browser_snapshot
    needs:
      - [lookup, "日本語で電話サポートを受けられる時間帯は？", 午前九時から午後五時まで]
      - [lookup, "自転車で歩道を通ってもいいですか？", 歩道を走ることはできません]
      - [lookup, "子どもを乗せることはできますか？", チャイルドシートの用意はなく]
  - agent: 借り方、交通ルール、返し方、おすすめのコースが載っています。通訳つきの電話サポートは午前九時から午後五時までです。
