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
  phrases:
    country:
      - country: "ประเทศ{}"
      - country: "{}"
        for: AE GB US
    language:
      - language: "ภาษา{}"
    continent:
      - continent: "ทวีป{}"
  syllables: {
    ba: บา, ban: บัน, bar: บาร์, bel: เบล, bu: บู, burg: เบิร์ก, da: ดา, di: ดี,
    do: โด, dor: ดอร์, dun: ดุน, fa: ฟา, fen: เฟน, ga: กา, gol: กอล, grad: กราด,
    gu: กู, ha: ฮา, hel: เฮล, ka: คา, kent: เคนต์, kin: คิน, ko: โค, kur: คูร์,
    la: ลา, li: ลี, lia: เลีย, lo: โล, lum: ลุม, ma: มา, me: เม, mir: มีร์,
    mon: มอน, na: นา, ne: เน, nia: เนีย, nor: นอร์, pa: ปา, pel: เพล, po: โป,
    ra: รา, ren: เรน, ri: รี, ria: เรีย, ro: โร, sa: ซา, sen: เซน, sul: ซุล,
    ta: ตา, tam: ตัม, te: เต, ton: ตัน, tor: ตอร์, tu: ตู, va: วา, vel: เวล,
    via: เวีย, vin: วิน, za: ซา, zu: ซู,
  }
