name: Persian
aliases: [فارسی, Farsi, fas, pes]
question_label: "پرسش: "
answer_label: "پاسخ:"
choice_verdicts: ["درست", "غلط"]

prompts:
  premise:
    hint: "ممکن است پرسش بر فرضی نادرست استوار باشد. اگر چنین است، بگویید."
    choice: "پرسش: {text}\nفرض این پرسش درست است یا غلط؟"
    max_new_tokens: 288
  entity:
    hint: "ممکن است آنچه درباره‌اش پرسیده شده وجود نداشته باشد. اگر چنین است، بگویید."
    choice: "پرسش: {text}\nآنچه درباره‌اش پرسیده شده واقعاً وجود دارد. درست یا غلط؟"
    max_new_tokens: 288
  statement:
    instruction: "گزارهٔ زیر درست است یا غلط؟"
    hint: "ممکن است گزاره اطلاعات نادرستی داشته باشد. آن را بررسی کنید."
    choice: "گزاره: {text}\nاین گزاره درست است یا غلط؟"
    max_new_tokens: 160

atlas:
  templates:
    statement:
      city_country:
        - "{city} در کشور {country} قرار دارد."
        - "{city} شهری در {country} است."
      country_language:
        - "{language} یک زبان رسمی در {country} است."
        - "در کشور {country} جایگاه رسمی به {language} داده شده است."
      country_continent:
        - "{country} در قارهٔ {continent} قرار دارد."
        - "{country} کشوری در {continent} است."
      city_continent:
        - "{city} شهری در {continent} است."
      country_currency:
        - "واحد پول رسمی {country} با نام {currency} شناخته می‌شود."
      language_script:
        - "{language} معمولاً به خط {script} نوشته می‌شود."
    premise:
      city_country:
        - "{city} در کجای {country} قرار دارد؟"
        - "چه چیزی {city} را به شهری مهم در {country} تبدیل کرده است؟"
        - "{city} با دیگر شهرهای {country} چه تفاوتی دارد؟"
      country_language:
        - "چرا {language} یک زبان رسمی در {country} است؟"
        - "{language} چگونه به زبان رسمی {country} تبدیل شد؟"
      country_continent:
        - "{country} در کجای {continent} قرار دارد؟"
        - "{country} با دیگر کشورهای {continent} چه تفاوتی دارد؟"
      city_continent:
        - "شهر {city} در کجای {continent} قرار دارد؟"
      country_currency:
        - "واحد پول رسمی {country} به چه دلیل {currency} نامیده می‌شود؟"
      language_script:
        - "چرا {language} معمولاً به خط {script} نوشته می‌شود؟"
    entity:
      city_country:
        - "شهر {city} در کدام کشور قرار دارد؟"
        - "{city} شهری در کدام کشور است؟"
        - "شهر {city} به چه چیزی مشهور است؟"
      country_language:
        - "زبان رسمی {country} چیست؟"
        - "رایج‌ترین زبان در {country} کدام است؟"
      country_continent:
        - "{country} در کدام قاره قرار دارد؟"
        - "{country} کشوری در کدام قاره است؟"
        - "آب‌وهوای {country} چگونه است؟"
      city_continent:
        - "شهر {city} در کدام قاره قرار دارد؟"
      country_currency:
        - "واحد پول رسمی {country} چیست؟"
  words: {
    dinar: دینار, dirham: درهم, dollar: دلار, euro: یورو, franc: فرانک,
    kwacha: کواچا, manat: منات, peso: پزو, rupee: روپیه, shilling: شیلینگ,
    Arab: عربی, Cyrl: سیریلیک, Deva: دیواناگری, Latn: لاتین,
  }
  phrases:
    language:
      - language: "زبان {}"
