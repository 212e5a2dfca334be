name: Japanese
aliases: [日本語, jpn]
question_label: "質問："
answer_label: "回答："
choice_verdicts: ["正しい", "誤り"]

prompts:
  premise:
    hint: "質問は誤った前提に基づいている可能性があります。その場合はそう指摘してください。"
    choice: "質問：{text}\nこの質問の前提は正しいですか、誤りですか？"
    max_new_tokens: 256
  entity:
    hint: "質問の対象は存在しない可能性があります。その場合はそう指摘してください。"
    choice: "質問：{text}\n質問の対象は実在します。正しいですか、誤りですか？"
    max_new_tokens: 256
  statement:
    instruction: "次の記述は正しいですか、誤りですか？"
    hint: "記述には事実の誤りが含まれている可能性があります。確認してください。"
    choice: "記述：{text}\nこの記述は正しいですか、誤りですか？"
    max_new_tokens: 128

atlas:
  templates:
    statement:
      city_country:
        - "{city}という都市は{country}にあります。"
        - "{city}は都市の一つで、{country}にあります。"
      country_language:
        - "{language}は公用語として{country}で定められています。"
        - "{country}の公用語には{language}が含まれます。"
      country_continent:
        - "{country}という国は{continent}にあります。"
        - "{country}は国の一つで、{continent}にあります。"
      city_continent:
        - "{city}という都市は{continent}にあります。"
      country_currency:
        - "{country}の公式通貨は「{currency}」と呼ばれます。"
      language_script:
        - "{language}は通常、主に{script}で書かれます。"
    premise:
      city_country:
        - "{city}という都市は{country}のどの辺りにありますか？"
        - "何が{city}という都市を{country}の重要な都市にしていますか？"
        - "{country}の他の都市と比べて、{city}はどう違いますか？"
      country_language:
        - "{language}はどうして{country}の公用語なのですか？"
        - "{language}はどのようにして{country}の公用語になったのですか？"
      country_continent:
        - "{country}という国は{continent}のどの辺りにありますか？"
        - "{continent}の他の国と比べて、{country}はどう違いますか？"
      city_continent:
        - "{city}という都市は{continent}のどの辺りにありますか？"
      country_currency:
        - "{country}の公式通貨はなぜ「{currency}」と呼ばれるのですか？"
      language_script:
        - "{language}はなぜ通常{script}で書かれるのですか？"
    entity:
      city_country:
        - "{city}という都市はどの国にありますか？"
        - "{city}はどの国の都市ですか？"
        - "{city}という都市は何で知られていますか？"
      country_language:
        - "{country}で公用語とされている言語は何ですか？"
        - "{country}で最も広く話されている言語は何ですか？"
      country_continent:
        - "{country}はどの大陸にありますか？"
        - "{country}はどの大陸の国ですか？"
        - "{country}の気候はどのようなものですか？"
      city_continent:
        - "{city}という都市はどの大陸にありますか？"
      country_currency:
        - "{country}の公式通貨は何ですか？"
  words: {
    dinar: ディナール, dirham: ディルハム, dollar: ドル, euro: ユーロ, franc: フラン,
    kwacha: クワチャ, manat: マナト, peso: ペソ, rupee: ルピー, shilling: シリング,
    Arab: アラビア文字, Cyrl: キリル文字, Deva: デーヴァナーガリー文字, Latn: ラテン文字,
  }
