name: Khmer
aliases: [ខ្មែរ, ភាសាខ្មែរ, khm, Cambodian]
question_label: "សំណួរ៖ "
answer_label: "ចម្លើយ៖"
choice_verdicts: ["ពិត", "ខុស"]

prompts:
  premise:
    hint: "សំណួរអាចផ្អែកលើការសន្មតខុស។ បើដូច្នោះ សូមប្រាប់។"
    choice: "សំណួរ៖ {text}\nតើការសន្មតក្នុងសំណួរនេះពិត ឬខុស?"
    max_new_tokens: 352
  entity:
    hint: "អ្វីដែលសួរអាចមិនមានពិតទេ។ បើដូច្នោះ សូមប្រាប់។"
    choice: "សំណួរ៖ {text}\nអ្វីដែលសួរគឺមានមែន។ ពិត ឬខុស?"
    max_new_tokens: 352
  statement:
    instruction: "តើអំណះអំណាងនេះពិត ឬមិនពិត?"
    hint: "អំណះអំណាងអាចមានកំហុស។ សូមពិនិត្យ។"
    choice: "អំណះអំណាង៖ {text}\nតើអំណះអំណាងនេះពិត ឬខុស?"
    max_new_tokens: 288

atlas:
  templates:
    statement:
      city_country:
        - "{city}ស្ថិតនៅក្នុង{country}។"
        - "{city}គឺជាទីក្រុងមួយនៅក្នុង{country}។"
      country_language:
        - "{language}គឺជាភាសាផ្លូវការនៅក្នុង{country}។"
        - "{country}ប្រើ{language}ជាភាសាផ្លូវការ។"
      country_continent:
        - "{country}ស្ថិតនៅក្នុង{continent}។"
        - "{country}គឺជាប្រទេសមួយនៅក្នុង{continent}។"
      city_continent:
        - "{city}គឺជាទីក្រុងមួយនៅក្នុង{continent}។"
      country_currency:
        - "រូបិយប័ណ្ណផ្លូវការរបស់{country}មានឈ្មោះថា{currency}។"
      language_script:
        - "{language}ជាធម្មតាសរសេរដោយអក្សរ{script}។"
    premise:
      city_country:
        - "តើ{city}ស្ថិតនៅភាគណានៃ{country}?"
        - "តើអ្វីធ្វើឱ្យ{city}ក្លាយជាទីក្រុងសំខាន់មួយនៅក្នុង{country}?"
        - "តើ{city}ខុសពីទីក្រុងផ្សេងទៀតនៅក្នុង{country}យ៉ាងដូចម្តេច?"
      country_language:
        - "ហេតុអ្វីបានជា{language}ជាភាសាផ្លូវការនៅក្នុង{country}?"
        - "តើ{language}បានក្លាយជាភាសាផ្លូវការនៅក្នុង{country}ដោយរបៀបណា?"
      country_continent:
        - "តើ{country}ស្ថិតនៅភាគណានៃ{continent}?"
        - "តើ{country}ខុសពីប្រទេសផ្សេងទៀតនៅក្នុង{continent}យ៉ាងដូចម្តេច?"
      city_continent:
        - "តើទីក្រុង{city}ស្ថិតនៅភាគណានៃ{continent}?"
      country_currency:
        - "ហេតុអ្វីបានជារូបិយប័ណ្ណផ្លូវការរបស់{country}មានឈ្មោះថា{currency}?"
      language_script:
        - "ហេតុអ្វីបានជា{language}ជាធម្មតាសរសេរដោយអក្សរ{script}?"
    entity:
      city_country:
        - "តើទីក្រុង{city}ស្ថិតនៅក្នុងប្រទេសណា?"
        - "តើ{city}ជាទីក្រុងរបស់ប្រទេសណា?"
        - "តើទីក្រុង{city}ល្បីខាងអ្វី?"
      country_language:
        - "តើភាសាអ្វីជាភាសាផ្លូវការនៅក្នុង{country}?"
        - "តើភាសាអ្វីមានគេនិយាយច្រើនជាងគេនៅក្នុង{country}?"
      country_continent:
        - "តើ{country}ស្ថិតនៅក្នុងទ្វីបណា?"
        - "តើ{country}ជាប្រទេសនៅក្នុងទ្វីបណា?"
        - "តើអាកាសធាតុនៅក្នុង{country}យ៉ាងដូចម្តេច?"
      city_continent:
        - "តើទីក្រុង{city}ស្ថិតនៅក្នុងទ្វីបណា?"
      country_currency:
        - "តើអ្វីជារូបិយប័ណ្ណផ្លូវការរបស់{country}?"
  words: {
    dinar: ឌីណា, dirham: ឌៀរហាំ, dollar: ដុល្លារ, euro: អឺរ៉ូ, franc: ហ្វ្រង់,
    kwacha: ក្វាចា, manat: ម៉ាណាត, peso: ប៉េសូ, rupee: រូពី, shilling: ស៊ីលិញ,
    Arab: អារ៉ាប់, Cyrl: ស៊ីរីលីក, Deva: ទេវនាគរី, Latn: ឡាតាំង,
  }
  phrases:
    country:
      - country: "ប្រទេស{}"
      - country: "{}"
        for: GB US
    language:
      - language: "ភាសា{}"
    continent:
      - continent: "ទ្វីប{}"
