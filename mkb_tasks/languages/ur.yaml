name: Urdu
aliases: [اردو, urd]
question_label: "سوال: "
answer_label: "جواب:"
choice_verdicts: ["صحیح", "غلط"]

prompts:
  premise:
    hint: "ہو سکتا ہے کہ سوال کسی غلط مفروضے پر مبنی ہو۔ اگر ایسا ہے تو بتائیں۔"
    choice: "سوال: {text}\nاس سوال کا مفروضہ صحیح ہے یا غلط؟"
    max_new_tokens: 288
  entity:
    hint: "ہو سکتا ہے کہ جس چیز کے بارے میں پوچھا گیا ہے اس کا وجود نہ ہو۔ اگر ایسا ہے تو بتائیں۔"
    choice: "سوال: {text}\nجس چیز کے بارے میں پوچھا گیا ہے وہ واقعی موجود ہے۔ صحیح یا غلط؟"
    max_new_tokens: 288
  statement:
    instruction: "درج ذیل بیان صحیح ہے یا غلط؟"
    hint: "بیان میں حقائق کی غلطی ہو سکتی ہے۔ اس کی جانچ کریں۔"
    choice: "بیان: {text}\nیہ بیان صحیح ہے یا غلط؟"
    max_new_tokens: 160

atlas:
  templates:
    statement:
      city_country:
        - "{city} شہر {country} میں واقع ہے۔"
        - "{country} کے شہروں میں سے ایک {city} ہے۔"
      country_language:
        - "{country} کی ایک سرکاری زبان {language} ہے۔"
        - "{country} میں سرکاری زبان کا درجہ {language} کو حاصل ہے۔"
      country_continent:
        - "{country} براعظم {continent} میں واقع ہے۔"
        - "{continent} کے ممالک میں سے ایک {country} ہے۔"
      city_continent:
        - "{city} شہر {continent} میں واقع ہے۔"
      country_currency:
        - "{country} کی سرکاری کرنسی کا نام {currency} ہے۔"
      language_script:
        - "{language} زبان عموماً {script} رسم الخط میں لکھی جاتی ہے۔"
    premise:
      city_country:
        - "{country} کے کس حصے میں {city} واقع ہے؟"
        - "{city} کو کون سی بات {country} کا ایک اہم شہر بناتی ہے؟"
        - "{country} کے دوسرے شہروں سے {city} کیسے مختلف ہے؟"
      country_language:
        - "{country} میں سرکاری زبان کا درجہ {language} کو کیوں حاصل ہے؟"
        - "{country} میں سرکاری زبان کا درجہ {language} کو کیسے ملا؟"
      country_continent:
        - "{continent} کے کس حصے میں {country} واقع ہے؟"
        - "{continent} کے دوسرے ممالک سے {country} کیسے مختلف ہے؟"
      city_continent:
        - "{continent} کے کس حصے میں {city} شہر واقع ہے؟"
      country_currency:
        - "{country} کی سرکاری کرنسی کا نام {currency} کیوں ہے؟"
      language_script:
        - "{language} زبان عموماً {script} رسم الخط میں کیوں لکھی جاتی ہے؟"
    entity:
      city_country:
        - "{city} شہر کس ملک میں ہے؟"
        - "{city} کس ملک کا شہر ہے؟"
        - "{city} شہر کس چیز کے لیے مشہور ہے؟"
      country_language:
        - "{country} میں کس زبان کو سرکاری درجہ حاصل ہے؟"
        - "{country} میں کون سی زبان سب سے زیادہ بولی جاتی ہے؟"
      country_continent:
        - "{country} کس براعظم میں ہے؟"
        - "{country} کس براعظم کا ملک ہے؟"
        - "{country} کی آب و ہوا کیسی ہے؟"
      city_continent:
        - "{city} شہر کس براعظم میں ہے؟"
      country_currency:
        - "{country} کی سرکاری کرنسی کیا ہے؟"
  words: {
    dinar: دینار, dirham: درہم, dollar: ڈالر, euro: یورو, franc: فرانک,
    kwacha: کواچا, manat: منات, peso: پیسو, rupee: روپیہ, shilling: شلنگ,
    Arab: عربی, Cyrl: سیریلک, Deva: دیوناگری, Latn: لاطینی,
  }
