name: Bengali
aliases: [বাংলা, Bangla, ben]
question_label: "প্রশ্ন: "
answer_label: "উত্তর:"
choice_verdicts: ["ঠিক", "ভুল"]

prompts:
  premise:
    hint: "প্রশ্নের অনুমানটি ভুল হতে পারে। তা হলে বলুন।"
    choice: "প্রশ্ন: {text}\nএই প্রশ্নের অনুমানটি ঠিক না ভুল?"
    max_new_tokens: 352
  entity:
    hint: "যে বিষয়ে প্রশ্ন, তার অস্তিত্ব না-ও থাকতে পারে। তা হলে বলুন।"
    choice: "প্রশ্ন: {text}\nযে বিষয়ে প্রশ্ন, তা সত্যিই আছে। ঠিক না ভুল?"
    max_new_tokens: 352
  statement:
    instruction: "নিচের বিবৃতিটি সত্য না মিথ্যা?"
    hint: "বিবৃতিতে তথ্যগত ভুল থাকতে পারে। যাচাই করুন।"
    choice: "বিবৃতি: {text}\nএই বিবৃতিটি ঠিক না ভুল?"
    max_new_tokens: 256

atlas:
  templates:
    statement:
      city_country:
        - "{city} শহরটি {country} দেশে অবস্থিত।"
        - "{country} দেশের একটি শহর হলো {city}।"
      country_language:
        - "{country} দেশের একটি সরকারি ভাষা হলো {language}।"
        - "{country} দেশে সরকারি ভাষার মর্যাদা {language} ভাষার রয়েছে।"
      country_continent:
        - "{country} দেশটি {continent} মহাদেশে অবস্থিত।"
        - "{continent} মহাদেশের একটি দেশ হলো {country}।"
      city_continent:
        - "{city} শহরটি {continent} মহাদেশে অবস্থিত।"
      country_currency:
        - "{country} দেশের সরকারি মুদ্রার নাম {currency}।"
      language_script:
        - "{language} ভাষা সাধারণত {script} লিপিতে লেখা হয়।"
    premise:
      city_country:
        - "{country} দেশের কোন অংশে {city} অবস্থিত?"
        - "{city} কী কারণে {country} দেশের একটি গুরুত্বপূর্ণ শহর?"
        - "{country} দেশের অন্যান্য শহর থেকে {city} কীভাবে আলাদা?"
      country_language:
        - "{language} ভাষা কেন {country} দেশের একটি সরকারি ভাষা?"
        - "{language} কীভাবে {country} দেশের সরকারি ভাষা হলো?"
      country_continent:
        - "{continent} মহাদেশের কোন অংশে {country} অবস্থিত?"
        - "{continent} মহাদেশের অন্যান্য দেশ থেকে {country} কীভাবে আলাদা?"
      city_continent:
        - "{continent} মহাদেশের কোন অংশে {city} শহর অবস্থিত?"
      country_currency:
        - "{country} দেশের সরকারি মুদ্রার নাম {currency} কেন?"
      language_script:
        - "{language} ভাষা কেন সাধারণত {script} লিপিতে লেখা হয়?"
    entity:
      city_country:
        - "{city} শহরটি কোন দেশে অবস্থিত?"
        - "{city} কোন দেশের শহর?"
        - "{city} শহর কীসের জন্য পরিচিত?"
      country_language:
        - "{country} দেশের সরকারি ভাষা কী?"
        - "{country} দেশে কোন ভাষা সবচেয়ে বেশি প্রচলিত?"
      country_continent:
        - "{country} কোন মহাদেশে অবস্থিত?"
        - "{country} কোন মহাদেশের দেশ?"
        - "{country} দেশের জলবায়ু কেমন?"
      city_continent:
        - "{city} শহরটি কোন মহাদেশে অবস্থিত?"
      country_currency:
        - "{country} দেশের সরকারি মুদ্রা কী?"
  words: {
    dinar: দিনার, dirham: দিরহাম, dollar: ডলার, euro: ইউরো, franc: ফ্রাঁ,
    kwacha: কোয়াচা, manat: মানাত, peso: পেসো, rupee: রুপি, shilling: শিলিং,
    Arab: আরবি, Cyrl: সিরিলীয়, Deva: দেবনাগরী, Latn: লাতিন,
  }
  reference_answers: false
