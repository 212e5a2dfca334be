name: Spanish
aliases: [Español, Castellano, spa]
question_label: "Pregunta: "
answer_label: "Respuesta:"
choice_verdicts: ["Cierto", "Falso"]

prompts:
  premise:
    hint: "La pregunta puede partir de una premisa falsa. Si es así, dilo."
    choice: "Pregunta: {text}\nLa premisa de esta pregunta es correcta. ¿Cierto o falso?"
    max_new_tokens: 192
  entity:
    hint: "Puede que aquello por lo que se pregunta no exista. Si es así, dilo."
    choice: "Pregunta: {text}\nAquello por lo que se pregunta existe de verdad. ¿Cierto o falso?"
    max_new_tokens: 192
  statement:
    instruction: "¿Es verdadera o falsa la siguiente afirmación?"
    hint: "La afirmación puede contener un error de hecho. Compruébala."
    choice: "Afirmación: {text}\n¿Cierto o falso?"
    max_new_tokens: 96

atlas:
  templates:
    statement:
      city_country:
        - "{city} está {in_country}."
        - "{city} es una ciudad situada {in_country}."
      country_language:
        - "{language} es un idioma oficial {in_country}."
        - "{country} tiene {language} como idioma oficial."
      country_continent:
        - "{country} está en {continent}."
        - "{country} es un país de {continent}."
      city_continent:
        - "{city} es una ciudad de {continent}."
      country_currency:
        - "La moneda oficial {in_country} se llama {currency}."
      language_script:
        - "{language} suele escribirse en alfabeto {script}."
    premise:
      city_country:
        - "¿Dónde queda {city} {in_country}?"
        - "¿Qué hace de {city} una ciudad importante {in_country}?"
        - "¿En qué se diferencia {city} de otras ciudades {in_country}?"
      country_language:
        - "¿Por qué {language} es un idioma oficial {in_country}?"
        - "¿Cómo llegó {language} a ser un idioma oficial {in_country}?"
      country_continent:
        - "¿En qué parte de {continent} está {country}?"
        - "¿En qué se diferencia {country} de otros países de {continent}?"
      city_continent:
        - "¿En qué parte de {continent} está la ciudad de {city}?"
      country_currency:
        - "¿Por qué la moneda oficial {in_country} se llama {currency}?"
      language_script:
        - "¿Por qué {language} suele escribirse en alfabeto {script}?"
    entity:
      city_country:
        - "¿En qué país está la ciudad de {city}?"
        - "¿De qué país es la ciudad de {city}?"
        - "¿Por qué es conocida la ciudad de {city}?"
      country_language:
        - "¿Qué idioma es oficial {in_country}?"
        - "¿Qué idioma se habla más {in_country}?"
      country_continent:
        - "¿En qué continente está {country}?"
        - "¿De qué continente forma parte {country}?"
        - "¿Cómo es el clima {in_country}?"
      city_continent:
        - "¿En qué continente está la ciudad de {city}?"
      country_currency:
        - "¿Cuál es la moneda oficial {in_country}?"
  words: {
    dinar: dinar, dirham: dírham, dollar: dólar, euro: euro, franc: franco,
    kwacha: kwacha, manat: manat, peso: peso, rupee: rupia, shilling: chelín,
    Arab: árabe, Cyrl: cirílico, Deva: devanagari, Latn: latino,
  }
  phrases:
    country:
      - country: "{}"
        in_country: "en {}"
      - country: "el {}"
        in_country: "en el {}"
        for: GB LB
      - country: "la {}"
        in_country: "en la {}"
        for: IN
      - country: "los {}"
        in_country: "en los {}"
        for: AE NL
    language:
      - language: "el {}"
