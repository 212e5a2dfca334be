name: Malay
aliases: [Bahasa Melayu, Melayu, Malaysian, msa, may, zsm, zlm]
question_label: "Soalan: "
answer_label: "Jawapan:"
choice_verdicts: ["Betul", "Salah"]

prompts:
  premise:
    hint: "Soalan ini mungkin berdasarkan premis yang salah. Jika begitu, nyatakannya."
    choice: "Soalan: {text}\nAdakah premis soalan ini betul atau salah?"
    max_new_tokens: 192
  entity:
    hint: "Perkara yang ditanya mungkin tidak wujud. Jika begitu, nyatakannya."
    choice: "Soalan: {text}\nPerkara yang ditanya memang wujud. Betul atau salah?"
    max_new_tokens: 192
  statement:
    instruction: "Adakah pernyataan berikut betul atau salah?"
    hint: "Pernyataan ini mungkin mengandungi kesilapan fakta. Sila semak."
    choice: "Pernyataan: {text}\nAdakah pernyataan ini betul atau salah?"
    max_new_tokens: 96

atlas:
  templates:
    statement:
      city_country:
        - "{city} terletak di {country}."
        - "{city} ialah sebuah bandar di {country}."
      country_language:
        - "{language} ialah bahasa rasmi di {country}."
        - "{country} menggunakan {language} sebagai bahasa rasmi."
      country_continent:
        - "{country} terletak di {continent}."
        - "{country} ialah sebuah negara di {continent}."
      city_continent:
        - "{city} ialah sebuah bandar di {continent}."
      country_currency:
        - "Mata wang rasmi {country} dinamakan {currency}."
      language_script:
        - "{language} biasanya ditulis dalam tulisan {script}."
    premise:
      city_country:
        - "Di manakah letaknya {city} di {country}?"
        - "Apakah yang menjadikan {city} sebuah bandar penting di {country}?"
        - "Apakah bezanya {city} dengan bandar-bandar lain di {country}?"
      country_language:
        - "Mengapakah {language} menjadi bahasa rasmi di {country}?"
        - "Bagaimanakah {language} menjadi bahasa rasmi di {country}?"
      country_continent:
        - "Di manakah letaknya {country} di {continent}?"
        - "Apakah bezanya {country} dengan negara-negara lain di {continent}?"
      city_continent:
        - "Di manakah letaknya bandar {city} di benua {continent}?"
      country_currency:
        - "Mengapakah mata wang rasmi {country} dinamakan {currency}?"
      language_script:
        - "Mengapakah {language} biasanya ditulis dalam tulisan {script}?"
    entity:
      city_country:
        - "Di negara manakah bandar {city} terletak?"
        - "{city} ialah bandar di negara mana?"
        - "Bandar {city} terkenal dengan apa?"
      country_language:
        - "Bahasa apakah yang bertaraf rasmi di {country}?"
        - "Bahasa apakah yang paling banyak dituturkan di {country}?"
      country_continent:
        - "Di benua manakah {country} terletak?"
        - "{country} ialah negara di benua mana?"
        - "Bagaimanakah iklim di {country}?"
      city_continent:
        - "Di benua manakah bandar {city} terletak?"
      country_currency:
        - "Apakah mata wang rasmi {country}?"
  words: {
    dinar: dinar, dirham: dirham, dollar: dolar, euro: euro, franc: franc,
    kwacha: kwacha, manat: manat, peso: peso, rupee: rupee, shilling: syiling,
    Arab: Arab, Cyrl: Cyril, Deva: Devanagari, Latn: Latin,
  }
  phrases:
    language:
      - language: "bahasa {}"
