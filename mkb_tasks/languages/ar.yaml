name: Arabic
aliases: [العربية, ara, arb]
question_label: "السؤال: "
answer_label: "الجواب:"
choice_verdicts: ["صح", "خطأ"]

prompts:
  premise:
    hint: "قد يقوم السؤال على افتراض خاطئ. إن كان كذلك فاذكر ذلك."
    choice: "السؤال: {text}\nافتراض هذا السؤال صحيح. صح أم خطأ؟"
    max_new_tokens: 288
  entity:
    hint: "قد لا يكون ما يُسأل عنه موجودًا. إن كان كذلك فاذكر ذلك."
    choice: "السؤال: {text}\nما يُسأل عنه موجود فعلًا. صح أم خطأ؟"
    max_new_tokens: 288
  statement:
    instruction: "هل العبارة التالية صحيحة أم خاطئة؟"
    hint: "قد تحتوي العبارة على خطأ في الوقائع. تحقق منها."
    choice: "العبارة: {text}\nصح أم خطأ؟"
    max_new_tokens: 160

atlas:
  templates:
    statement:
      city_country:
        - "تقع مدينة {city} في {country}."
        - "{city} مدينة في {country}."
      country_language:
        - "{language} لغة رسمية في {country}."
        - "تعتمد دولة {country} لغةً رسمية هي {language}."
      country_continent:
        - "تقع دولة {country} في {continent}."
        - "{country} دولة في {continent}."
      city_continent:
        - "تقع مدينة {city} في {continent}."
      country_currency:
        - "العملة الرسمية في {country} اسمها {currency}."
      language_script:
        - "تُكتب {language} عادةً {script}."
    premise:
      city_country:
        - "في أي جزء من {country} تقع {city}؟"
        - "ما الذي يجعل {city} مدينة مهمة في {country}؟"
        - "بماذا تختلف {city} عن المدن الأخرى في {country}؟"
      country_language:
        - "لماذا تُعد {language} لغة رسمية في {country}؟"
        - "كيف أصبحت {language} لغة رسمية في {country}؟"
      country_continent:
        - "في أي جزء من {continent} تقع دولة {country}؟"
        - "بماذا تختلف دولة {country} عن الدول الأخرى في {continent}؟"
      city_continent:
        - "في أي جزء من {continent} تقع مدينة {city}؟"
      country_currency:
        - "لماذا تُسمى العملة الرسمية في {country} باسم {currency}؟"
      language_script:
        - "لماذا تُكتب {language} عادةً {script}؟"
    entity:
      city_country:
        - "في أي دولة تقع مدينة {city}؟"
        - "{city} مدينة في أي دولة؟"
        - "بماذا تشتهر مدينة {city}؟"
      country_language:
        - "ما اللغة الرسمية في {country}؟"
        - "ما اللغة الأكثر انتشارًا في {country}؟"
      country_continent:
        - "في أي قارة تقع دولة {country}؟"
        - "{country} دولة في أي قارة؟"
        - "كيف هو المناخ في {country}؟"
      city_continent:
        - "في أي قارة تقع مدينة {city}؟"
      country_currency:
        - "ما العملة الرسمية في {country}؟"
  words: {
    dinar: الدينار, dirham: الدرهم, dollar: الدولار, euro: اليورو, franc: الفرنك,
    kwacha: الكواشا, manat: المانات, peso: البيزو, rupee: الروبية, shilling: الشلن,
    Arab: بالحروف العربية, Cyrl: بالحروف السيريلية, Deva: بحروف الديفاناغاري, Latn: بالحروف اللاتينية,
  }
  phrases:
    language:
      - language: "اللغة {}"
      - language: "لغة {}"
        for: dz
