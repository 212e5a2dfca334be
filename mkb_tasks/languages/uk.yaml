name: Ukrainian
aliases: [Українська, ukr]
question_label: "Запитання: "
answer_label: "Відповідь:"
choice_verdicts: ["Правда", "Хибно"]

prompts:
  premise:
    hint: "Запитання може ґрунтуватися на хибному припущенні. Якщо це так, скажіть про це."
    choice: "Запитання: {text}\nПрипущення цього запитання правильне. Правда чи хибно?"
    max_new_tokens: 288
  entity:
    hint: "Те, про що запитують, може не існувати. Якщо це так, скажіть про це."
    choice: "Запитання: {text}\nТе, про що запитують, справді існує. Правда чи хибно?"
    max_new_tokens: 288
  statement:
    instruction: "Правдиве чи хибне наступне твердження?"
    hint: "Твердження може містити фактичну помилку. Перевірте його."
    choice: "Твердження: {text}\nПравда чи хибно?"
    max_new_tokens: 160

atlas:
  templates:
    statement:
      city_country:
        - "Місто {city} розташоване на території {of_country}."
        - "{city} — одне з міст {of_country}."
      country_language:
        - "{language} є офіційною мовою {of_country}."
        - "На території {of_country} офіційний статус має {language}."
      country_continent:
        - "{country} належить до країн {of_continent}."
        - "{country} — одна з країн {of_continent}."
      city_continent:
        - "{city} — одне з міст {of_continent}."
      country_currency:
        - "Офіційна валюта {of_country} називається «{currency}»."
      language_script:
        - "{language} зазвичай використовує {script}."
    premise:
      city_country:
        - "У якій частині {of_country} розташоване місто {city}?"
        - "Чому {city} є важливим містом {of_country}?"
        - "Чим {city} відрізняється від інших міст {of_country}?"
      country_language:
        - "Чому {language} є офіційною мовою {of_country}?"
        - "Як {language} стала офіційною мовою {of_country}?"
      country_continent:
        - "У якій частині {of_continent} розташована держава {country}?"
        - "Чим держава {country} відрізняється від інших країн {of_continent}?"
      city_continent:
        - "У якій частині {of_continent} розташоване місто {city}?"
      country_currency:
        - "Чому офіційна валюта {of_country} називається «{currency}»?"
      language_script:
        - "Чому {language} зазвичай використовує {script}?"
    entity:
      city_country:
        - "У якій країні розташоване місто {city}?"
        - "{city} — місто якої країни?"
        - "Чим відоме місто {city}?"
      country_language:
        - "Яка мова є офіційною мовою {of_country}?"
        - "Яка мова найпоширеніша на території {of_country}?"
      country_continent:
        - "У якій частині світу розташована держава {country}?"
        - "{country} — країна якої частини світу?"
        - "Який клімат на території {of_country}?"
      city_continent:
        - "У якій частині світу розташоване місто {city}?"
      country_currency:
        - "Яка офіційна валюта {of_country}?"
  words: {
    dinar: динар, dirham: дирхам, dollar: долар, euro: євро, franc: франк,
    kwacha: квача, manat: манат, peso: песо, rupee: рупія, shilling: шилінг,
    Arab: арабське письмо, Cyrl: кирилицю, Deva: письмо деванагарі, Latn: латиницю,
  }
  reference_answers: false
  inflections:
    of_country: &genitive
      Нікарагуа: Нікарагуа
      Гвінея-Бісау: Гвінеї-Бісау
      Єгипет: Єгипту
      Ізраїль: Ізраїлю
      Обʼєднані Арабські Емірати: Обʼєднаних Арабських Еміратів
      Сполучені Штати: Сполучених Штатів
      Південний Судан: Південного Судану
      Нідерланди: Нідерландів
      Філіппіни: Філіппін
      Кот-дʼІвуар: Кот-дʼІвуару
      а (.+)я$: 'ої \1ї'
      а (.+)а$: 'ої \1и'
      ([жшчщ])а$: '\1і'
      а$: и
      ([аеіоуи])я$: '\1ї'
      "[яь]$": і
      й$: ю
      ([^аеєиіїоуюя])$: '\1у'
    of_continent: *genitive
    language: {(ка)$: '\1 мова', ^: "мова "}
