name: Russian
aliases: [Русский, rus]
question_label: "Вопрос: "
answer_label: "Ответ:"
choice_verdicts: ["Правда", "Ложь"]

prompts:
  premise:
    hint: "Вопрос может исходить из ложной предпосылки. Если это так, скажите об этом."
    choice: "Вопрос: {text}\nПредпосылка этого вопроса верна. Правда или ложь?"
    max_new_tokens: 288
  entity:
    hint: "То, о чём спрашивается, может не существовать. Если это так, скажите об этом."
    choice: "Вопрос: {text}\nТо, о чём спрашивается, действительно существует. Правда или ложь?"
    max_new_tokens: 288
  statement:
    instruction: "Верно или неверно следующее утверждение?"
    hint: "Утверждение может содержать фактическую ошибку. Проверьте его."
    choice: "Утверждение: {text}\nПравда или ложь?"
    max_new_tokens: 160

atlas:
  templates:
    statement:
      city_country:
        - "{city} находится на территории {of_country}."
        - "{city} — один из городов {of_country}."
      country_language:
        - "{language} является официальным языком {of_country}."
        - "На территории {of_country} официальный статус имеет {language}."
      country_continent:
        - "{country} входит в число стран {of_continent}."
        - "{country} — одна из стран {of_continent}."
      city_continent:
        - "{city} — один из городов {of_continent}."
      country_currency:
        - "Официальная валюта {of_country} называется «{currency}»."
      language_script:
        - "{language} обычно использует {script}."
    premise:
      city_country:
        - "В какой части {of_country} находится {city}?"
        - "Почему {city} — важный город {of_country}?"
        - "Чем {city} отличается от других городов {of_country}?"
      country_language:
        - "Почему {language} является официальным языком {of_country}?"
        - "Как {language} стал официальным языком {of_country}?"
      country_continent:
        - "В какой части {of_continent} расположено государство {country}?"
        - "Чем государство {country} отличается от других стран {of_continent}?"
      city_continent:
        - "В какой части {of_continent} находится город {city}?"
      country_currency:
        - "Почему официальная валюта {of_country} называется «{currency}»?"
      language_script:
        - "Почему {language} обычно использует {script}?"
    entity:
      city_country:
        - "В какой стране находится город {city}?"
        - "{city} — город какой страны?"
        - "Чем известен город {city}?"
      country_language:
        - "Какой язык является официальным языком {of_country}?"
        - "Какой язык наиболее распространён на территории {of_country}?"
      country_continent:
        - "В какой части света находится {country}?"
        - "{country} — страна какой части света?"
        - "Каков климат {of_country}?"
      city_continent:
        - "В какой части света находится город {city}?"
      country_currency:
        - "Какова официальная валюта {of_country}?"
  words: {
    dinar: динар, dirham: дирхам, dollar: доллар, euro: евро, franc: франк,
    kwacha: квача, manat: манат, peso: песо, rupee: рупия, shilling: шиллинг,
    Arab: арабское письмо, Cyrl: кириллицу, Deva: письмо деванагари, Latn: латиницу,
  }
  reference_answers: false
  inflections:
    of_country: &genitive
      ^(ОАЭ|КНДР|Никарагуа)$: '\g<0>'
      Гвинея-Бисау: Гвинеи-Бисау
      Египет: Египта
      Израиль: Израиля
      Республика Корея: Республики Корея
      Соединенные Штаты: Соединенных Штатов
      Южный Судан: Южного Судана
      Нидерланды: Нидерландов
      Филиппины: Филиппин
      ая (.+)я$: 'ой \1и'
      ая (.+)ка$: 'ой \1ки'
      ([гкхжшчщ])а$: '\1и'
      а$: ы
      "[яь]$": и
      й$: я
      ([^аеиоуыэюя])$: '\1а'
    of_continent: *genitive
    language: {(ий)$: '\1 язык', ^: "язык "}
