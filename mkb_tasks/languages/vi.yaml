name: Vietnamese
aliases: [Tiếng Việt, vie]
question_label: "Câu hỏi: "
answer_label: "Trả lời:"
choice_verdicts: ["Đúng", "Sai"]

prompts:
  premise:
    hint: "Câu hỏi có thể dựa trên một tiền đề sai. Nếu vậy, hãy nói rõ."
    choice: "Câu hỏi: {text}\nTiền đề của câu hỏi này đúng hay sai?"
    max_new_tokens: 288
  entity:
    hint: "Đối tượng được hỏi có thể không tồn tại. Nếu vậy, hãy nói rõ."
    choice: "Câu hỏi: {text}\nĐối tượng được hỏi thực sự tồn tại. Đúng hay sai?"
    max_new_tokens: 288
  statement:
    instruction: "Phát biểu sau đây đúng hay sai?"
    hint: "Phát biểu có thể chứa thông tin sai sự thật. Hãy kiểm tra."
    choice: "Phát biểu: {text}\nPhát biểu này đúng hay sai?"
    max_new_tokens: 160

atlas:
  templates:
    statement:
      city_country:
        - "{city} nằm ở {country}."
        - "{city} là một thành phố ở {country}."
      country_language:
        - "{language} là một ngôn ngữ chính thức ở {country}."
        - "{country} dùng {language} làm ngôn ngữ chính thức."
      country_continent:
        - "{country} nằm ở {continent}."
        - "{country} là một quốc gia ở {continent}."
      city_continent:
        - "{city} là một thành phố ở {continent}."
      country_currency:
        - "Đơn vị tiền tệ chính thức của {country} có tên là {currency}."
      language_script:
        - "{language} thường được viết bằng chữ {script}."
    premise:
      city_country:
        - "{city} nằm ở vùng nào của {country}?"
        - "Điều gì khiến {city} trở thành một thành phố quan trọng của {country}?"
        - "{city} khác các thành phố khác của {country} ở điểm nào?"
      country_language:
        - "Vì sao {language} là một ngôn ngữ chính thức ở {country}?"
        - "{language} đã trở thành ngôn ngữ chính thức ở {country} như thế nào?"
      country_continent:
        - "{country} nằm ở vùng nào của {continent}?"
        - "{country} khác các quốc gia khác của {continent} ở điểm nào?"
      city_continent:
        - "Thành phố {city} nằm ở vùng nào của {continent}?"
      country_currency:
        - "Vì sao đơn vị tiền tệ chính thức của {country} có tên là {currency}?"
      language_script:
        - "Vì sao {language} thường được viết bằng chữ {script}?"
    entity:
      city_country:
        - "Thành phố {city} nằm ở nước nào?"
        - "{city} là thành phố của nước nào?"
        - "Thành phố {city} nổi tiếng về điều gì?"
      country_language:
        - "Ngôn ngữ nào là ngôn ngữ chính thức ở {country}?"
        - "Ngôn ngữ nào được nói nhiều nhất ở {country}?"
      country_continent:
        - "{country} nằm ở châu lục nào?"
        - "{country} là quốc gia thuộc châu lục nào?"
        - "Khí hậu ở {country} như thế nào?"
      city_continent:
        - "Thành phố {city} nằm ở châu lục nào?"
      country_currency:
        - "Đơn vị tiền tệ chính thức của {country} là gì?"
  words: {
    dinar: dinar, dirham: dirham, dollar: đô la, euro: euro, franc: franc,
    kwacha: kwacha, manat: manat, peso: peso, rupee: rupee, shilling: shilling,
    Arab: Ả Rập, Cyrl: Kirin, Deva: Devanagari, Latn: Latinh,
  }
  inflections:
    language: {^Tiếng: tiếng, ^: "tiếng "}
    continent: {^Châu: châu}
