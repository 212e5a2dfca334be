name: Indonesian
aliases: [Bahasa Indonesia, Indonesia, ind]
question_label: "Pertanyaan: "
answer_label: "Jawaban:"
choice_verdicts: ["Benar", "Salah"]

prompts:
  premise:
    hint: "Pertanyaan ini mungkin didasarkan pada premis yang salah. Jika demikian, katakanlah."
    choice: "Pertanyaan: {text}\nApakah premis pertanyaan ini benar atau salah?"
    max_new_tokens: 192
  entity:
    hint: "Hal yang ditanyakan mungkin tidak ada. Jika demikian, katakanlah."
    choice: "Pertanyaan: {text}\nHal yang ditanyakan sungguh ada. Benar atau salah?"
    max_new_tokens: 192
  statement:
    instruction: "Apakah pernyataan berikut benar atau salah?"
    hint: "Pernyataan ini mungkin mengandung kesalahan fakta. Periksalah."
    choice: "Pernyataan: {text}\nApakah pernyataan ini benar atau salah?"
    max_new_tokens: 96

atlas:
  templates:
    statement:
      city_country:
        - "{city} terletak di {country}."
        - "{city} adalah sebuah kota di {country}."
      country_language:
        - "{language} adalah bahasa resmi di {country}."
        - "{country} menggunakan {language} sebagai bahasa resmi."
      country_continent:
        - "{country} terletak di {continent}."
        - "{country} adalah sebuah negara di {continent}."
      city_continent:
        - "{city} adalah sebuah kota di {continent}."
      country_currency:
        - "Mata uang resmi {country} bernama {currency}."
      language_script:
        - "{language} biasanya ditulis dengan aksara {script}."
    premise:
      city_country:
        - "{city} terletak di {country} bagian mana?"
        - "Apa yang menjadikan {city} kota penting di {country}?"
        - "Apa bedanya {city} dengan kota-kota lain di {country}?"
      country_language:
        - "Mengapa {language} menjadi bahasa resmi di {country}?"
        - "Bagaimana {language} bisa menjadi bahasa resmi di {country}?"
      country_continent:
        - "{country} terletak di {continent} bagian mana?"
        - "Apa bedanya {country} dengan negara-negara lain di {continent}?"
      city_continent:
        - "Kota {city} terletak di {continent} bagian mana?"
      country_currency:
        - "Mengapa mata uang resmi {country} dinamai {currency}?"
      language_script:
        - "Mengapa {language} biasanya ditulis dengan aksara {script}?"
    entity:
      city_country:
        - "Di negara mana kota {city} berada?"
        - "{city} adalah kota di negara mana?"
        - "Kota {city} terkenal karena apa?"
      country_language:
        - "Bahasa apa yang berstatus resmi di {country}?"
        - "Bahasa apa yang paling banyak digunakan di {country}?"
      country_continent:
        - "Di benua mana {country} berada?"
        - "{country} adalah negara di benua apa?"
        - "Bagaimana iklim di {country}?"
      city_continent:
        - "Di benua mana kota {city} berada?"
      country_currency:
        - "Apa mata uang resmi {country}?"
  words: {
    dinar: dinar, dirham: dirham, dollar: dolar, euro: euro, franc: franc,
    kwacha: kwacha, manat: manat, peso: peso, rupee: rupee, shilling: shilling,
    Arab: Arab, Cyrl: Sirilik, Deva: Dewanagari, Latn: Latin,
  }
  phrases:
    language:
      - language: "bahasa {}"
