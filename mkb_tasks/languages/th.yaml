name: Thai
aliases: [ไทย, ภาษาไทย, tha]
question_label: "คำถาม: "
answer_label: "คำตอบ:"
choice_verdicts: ["จริง", "เท็จ"]

prompts:
  premise:
    hint: "คำถามอาจตั้งอยู่บนสมมติฐานที่ผิด หากเป็นเช่นนั้นโปรดบอก"
    choice: "คำถาม: {text}\nสมมติฐานของคำถามนี้จริงหรือเท็จ"
    max_new_tokens: 384
  entity:
    hint: "สิ่งที่ถามถึงอาจไม่มีอยู่จริง หากเป็นเช่นนั้นโปรดบอก"
    choice: "คำถาม: {text}\nสิ่งที่ถามถึงมีอยู่จริง ข้อนี้จริงหรือเท็จ"
    max_new_tokens: 384
  statement:
    instruction: "ข้อความต่อไปนี้จริงหรือเท็จ"
    hint: "ข้อความอาจมีข้อเท็จจริงที่ผิด โปรดตรวจสอบ"
    choice: "ข้อความ: {text}\nข้อความนี้จริงหรือเท็จ"
    max_new_tokens: 256

atlas:
  templates:
    statement:
      city_country:
        - "{city}ตั้งอยู่ใน{country}"
        - "{city}เป็นเมืองหนึ่งใน{country}"
      country_language:
        - "{language}เป็นภาษาราชการของ{country}"
        - "{country}ใช้{language}เป็นภาษาราชการ"
      country_continent:
        - "{country}ตั้งอยู่ใน{continent}"
        - "{country}เป็นประเทศหนึ่งใน{continent}"
      city_continent:
        - "{city}เป็นเมืองหนึ่งใน{continent}"
      country_currency:
        - "สกุลเงินทางการของ{country}เรียกว่า{currency}"
      language_script:
        - "{language}มักเขียนด้วยอักษร{script}"
    premise:
      city_country:
        - "{city}ตั้งอยู่ส่วนไหนของ{country}?"
        - "อะไรทำให้{city}เป็นเมืองสำคัญของ{country}?"
        - "{city}แตกต่างจากเมืองอื่นใน{country}อย่างไร?"
      country_language:
        - "ทำไม{language}จึงเป็นภาษาราชการของ{country}?"
        - "{language}กลายเป็นภาษาราชการของ{country}ได้อย่างไร?"
      country_continent:
        - "{country}ตั้งอยู่ส่วนไหนของ{continent}?"
        - "{country}แตกต่างจากประเทศอื่นใน{continent}อย่างไร?"
      city_continent:
        - "เมือง{city}ตั้งอยู่ส่วนไหนของ{continent}?"
      country_currency:
        - "ทำไมสกุลเงินทางการของ{country}จึงเรียกว่า{currency}?"
      language_script:
        - "ทำไม{language}จึงมักเขียนด้วยอักษร{script}?"
    entity:
      city_country:
        - "เมือง{city}ตั้งอยู่ในประเทศใด?"
        - "{city}เป็นเมืองของประเทศใด?"
        - "เมือง{city}มีชื่อเสียงเรื่องอะไร?"
      country_language:
        - "ภาษาใดเป็นภาษาราชการของ{country}?"
        - "ภาษาใดมีผู้พูดมากที่สุดใน{country}?"
      country_continent:
        - "{country}ตั้งอยู่ในทวีปใด?"
        - "{country}เป็นประเทศในทวีปใด?"
        - "ภูมิอากาศของ{country}เป็นอย่างไร?"
      city_continent:
        - "เมือง{city}ตั้งอยู่ในทวีปใด?"
      country_currency:
        - "สกุลเงินทางการของ{country}คืออะไร?"
  words: {
    dinar: ดีนาร์, dirham: ดีแรห์ม, dollar: ดอลลาร์, euro: ยูโร, franc: ฟรังก์,
    kwacha: ควาชา, manat: มานัต, peso: เปโซ, rupee: รูปี, shilling: ชิลลิง,
    Arab: อาหรับ, Cyrl: ซีริลลิก, Deva: เทวนาครี, Latn: ละติน,
  }
  phrases:
    country:
      - country: "ประเทศ{}"
      - country: "{}"
        for: AE GB US
    language:
      - language: "ภาษา{}"
    continent:
      - continent: "ทวีป{}"
