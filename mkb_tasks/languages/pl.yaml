name: Polish
aliases: [Polski, pol]
question_label: "Pytanie: "
answer_label: "Odpowiedź:"
choice_verdicts: ["Prawda", "Fałsz"]

prompts:
  premise:
    hint: "Pytanie może opierać się na fałszywym założeniu. Jeśli tak, powiedz to."
    choice: "Pytanie: {text}\nZałożenie tego pytania jest poprawne. Prawda czy fałsz?"
    max_new_tokens: 224
  entity:
    hint: "To, czego dotyczy pytanie, może nie istnieć. Jeśli tak jest, powiedz to."
    choice: "Pytanie: {text}\nTo, czego dotyczy pytanie, naprawdę istnieje. Prawda czy fałsz?"
    max_new_tokens: 224
  statement:
    instruction: "Czy poniższe stwierdzenie jest prawdziwe, czy fałszywe?"
    hint: "Stwierdzenie może zawierać błąd rzeczowy. Sprawdź je."
    choice: "Stwierdzenie: {text}\nPrawda czy fałsz?"
    max_new_tokens: 128

atlas:
  templates:
    statement:
      city_country:
        - "Miasto {city} leży na terytorium {of_country}."
        - "{city} to jedno z miast {of_country}."
      country_language:
        - "{language} jest językiem urzędowym {of_country}."
        - "Na terytorium {of_country} status urzędowy ma {language}."
      country_continent:
        - "Terytorium {of_country} leży na obszarze {of_continent}."
        - "{country} to jedno z państw {of_continent}."
      city_continent:
        - "{city} to jedno z miast {of_continent}."
      country_currency:
        - "Oficjalna waluta {of_country} nazywa się „{currency}”."
      language_script:
        - "{language} zapisuje się zwykle {script}."
    premise:
      city_country:
        - "W której części {of_country} leży miasto {city}?"
        - "Dlaczego {city} to ważne miasto {of_country}?"
        - "Czym miasto {city} różni się od innych miast {of_country}?"
      country_language:
        - "Dlaczego {language} jest językiem urzędowym {of_country}?"
        - "Jak {language} stał się językiem urzędowym {of_country}?"
      country_continent:
        - "W której części {of_continent} leży państwo {country}?"
        - "Czym państwo {country} różni się od innych państw {of_continent}?"
      city_continent:
        - "W której części {of_continent} leży miasto {city}?"
      country_currency:
        - "Dlaczego oficjalna waluta {of_country} nazywa się „{currency}”?"
      language_script:
        - "Dlaczego {language} zapisuje się zwykle {script}?"
    entity:
      city_country:
        - "W jakim kraju leży miasto {city}?"
        - "{city} to miasto w jakim kraju?"
        - "Z czego słynie miasto {city}?"
      country_language:
        - "Jaki jest język urzędowy {of_country}?"
        - "Jaki język jest najczęściej używany na terytorium {of_country}?"
      country_continent:
        - "Na jakim kontynencie leży państwo {country}?"
        - "{country} to państwo na jakim kontynencie?"
        - "Jaki jest klimat {of_country}?"
      city_continent:
        - "Na jakim kontynencie leży miasto {city}?"
      country_currency:
        - "Jaka jest oficjalna waluta {of_country}?"
  words: {
    dinar: dinar, dirham: dirham, dollar: dolar, euro: euro, franc: frank,
    kwacha: kwacha, manat: manat, peso: peso, rupee: rupia, shilling: szyling,
    Arab: pismem arabskim, Cyrl: cyrylicą, Deva: pismem dewanagari, Latn: alfabetem łacińskim,
  }
  reference_answers: false
  phrases:
    language:
      - language: "język {}"
  inflections:
    of_country: &genitive
      ^Republika: Republiki
      ^(Chin|Filipin|Czech|Włoch)y$: '\1'
      ^(Izrael|Luksemburg)$: '\1a'
      Niemcy: Niemiec
      Węgry: Węgier
      Indie: Indii
      Białoruś: Białorusi
      Maroko: Maroka
      Nikaragua: Nikaragui
      Niger$: Nigru
      Sri Lanka: Sri Lanki
      Burkina Faso: Burkiny Faso
      Gwinea Bissau: Gwinei Bissau
      Sudan Południowy: Sudanu Południowego
      Stany Zjednoczone: Stanów Zjednoczonych
      Zjednoczone Emiraty Arabskie: Zjednoczonych Emiratów Arabskich
      Arabia Saudyjska: Arabii Saudyjskiej
      Wielka Brytania: Wielkiej Brytanii
      Nowa Zelandia: Nowej Zelandii
      a (.+(?:ow|n))a$: 'i \1ej'
      ([eijklg])a$: '\1i'
      a$: y
      ([^aeiouy])$: '\1u'
    of_continent: *genitive
