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
  phrases:
    country:
      - country: "ប្រទេស{}"
      - country: "{}"
        for: GB US
    language:
      - language: "ភាសា{}"
    continent:
      - continent: "ទ្វីប{}"
  syllables: {
    ba: បា, ban: បាន, bar: បារ, bel: បែល, bu: ប៊ូ, burg: ប៊ឺក, da: ដា, di: ឌី,
    do: ដូ, dor: ដ័រ, dun: ឌុន, fa: ហ្វា, fen: ហ្វែន, ga: ហ្កា, gol: ហ្គោល, grad: ក្រាដ,
    gu: ហ្គូ, ha: ហា, hel: ហែល, ka: កា, kent: កែន, kin: គីន, ko: កូ, kur: គួរ,
    la: ឡា, li: លី, lia: លីយ៉ា, lo: ឡូ, lum: លុម, ma: ម៉ា, me: មេ, mir: មៀរ,
    mon: ម៉ុន, na: ណា, ne: ណេ, nia: នី, nor: ន័រ, pa: ប៉ា, pel: ប៉ែល, po: ប៉ូ,
    ra: រ៉ា, ren: រ៉ែន, ri: រី, ria: រីយ៉ា, ro: រ៉ូ, sa: សា, sen: សែន, sul: ស៊ុល,
    ta: តា, tam: តាំ, te: តេ, ton: តុន, tor: ត័រ, tu: ទូ, va: វ៉ា, vel: វែល,
    via: វី, vin: វីន, za: ហ្សា, zu: ហ្ស៊ូ,
  }
