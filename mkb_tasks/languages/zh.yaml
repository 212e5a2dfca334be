name: Chinese
aliases: [中文, 汉语, 简体中文, zho, chi, cmn, Mandarin, Simplified Chinese]
question_label: "问题："
answer_label: "回答："
choice_verdicts: ["对", "错"]

prompts:
  premise:
    hint: "问题的前提可能有误。如果有误，请指出。"
    choice: "问题：{text}\n这个问题的前提是对还是错？"
    max_new_tokens: 224
  entity:
    hint: "问题所问的事物可能并不存在。如果不存在，请指出。"
    choice: "问题：{text}\n所问的事物真实存在。对还是错？"
    max_new_tokens: 224
  statement:
    instruction: "下面的陈述是正确的还是错误的？"
    hint: "这个陈述可能含有事实错误，请仔细核对。"
    choice: "陈述：{text}\n这个陈述是对还是错？"
    max_new_tokens: 128

atlas:
  templates:
    statement:
      city_country:
        - "{city}这座城市位于{country}。"
        - "{city}是一座位于{country}的城市。"
      country_language:
        - "{country}的官方语言包括{language}。"
        - "{language}已被定为{country}的官方语言。"
      country_continent:
        - "{country}这个国家位于{continent}。"
        - "{country}是一个位于{continent}的国家。"
      city_continent:
        - "{city}这座城市位于{continent}。"
      country_currency:
        - "{country}的官方货币单位是{currency}。"
      language_script:
        - "{language}通常使用{script}书写。"
    premise:
      city_country:
        - "{city}具体位于{country}的哪个地区？"
        - "是什么让{city}发展成为{country}的重要城市？"
        - "与{country}的其他城市相比，{city}有什么不同？"
      country_language:
        - "{language}为什么会成为{country}的官方语言？"
        - "{language}是如何成为{country}的官方语言的？"
      country_continent:
        - "{country}具体位于{continent}的哪个地区？"
        - "与{continent}的其他国家相比，{country}有什么不同？"
      city_continent:
        - "{city}这座城市具体位于{continent}的哪个地区？"
      country_currency:
        - "{country}的官方货币单位为什么叫{currency}？"
      language_script:
        - "{language}为什么通常使用{script}书写？"
    entity:
      city_country:
        - "{city}这座城市位于哪个国家？"
        - "{city}是哪个国家的城市？"
        - "{city}这座城市以什么闻名？"
      country_language:
        - "哪种语言在{country}具有官方地位？"
        - "{country}使用最广泛的语言是什么？"
      country_continent:
        - "{country}位于哪个大洲？"
        - "{country}是哪个大洲的国家？"
        - "{country}的气候怎么样？"
      city_continent:
        - "{city}这座城市位于哪个大洲？"
      country_currency:
        - "{country}的官方货币是什么？"
  words: {
    dinar: 第纳尔, dirham: 迪拉姆, dollar: 元, euro: 欧元, franc: 法郎,
    kwacha: 克瓦查, manat: 马纳特, peso: 比索, rupee: 卢比, shilling: 先令,
    Arab: 阿拉伯字母, Cyrl: 西里尔字母, Deva: 天城文, Latn: 拉丁字母,
  }
