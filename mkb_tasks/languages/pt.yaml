name: Portuguese
aliases: [Português, por]
question_label: "Pergunta: "
answer_label: "Resposta:"
choice_verdicts: ["Certo", "Errado"]

prompts:
  premise:
    hint: "A pergunta pode partir de uma premissa falsa. Se for o caso, diga isso."
    choice: "Pergunta: {text}\nA premissa desta pergunta está correta. Certo ou errado?"
    max_new_tokens: 192
  entity:
    hint: "Aquilo sobre o que se pergunta pode não existir. Se for o caso, diga isso."
    choice: "Pergunta: {text}\nAquilo sobre o que se pergunta existe de fato. Certo ou errado?"
    max_new_tokens: 192
  statement:
    instruction: "A seguinte afirmação é verdadeira ou falsa?"
    hint: "A afirmação pode conter um erro factual. Verifique-a."
    choice: "Afirmação: {text}\nCerto ou errado?"
    max_new_tokens: 96

atlas:
  templates:
    statement:
      city_country:
        - "{city} fica {in_country}."
        - "{city} é uma cidade situada {in_country}."
      country_language:
        - "{language} é uma língua oficial {in_country}."
        - "{country} tem {language} como língua oficial."
      country_continent:
        - "{country} fica na {continent}."
        - "{country} é um país da {continent}."
      city_continent:
        - "{city} é uma cidade da {continent}."
      country_currency:
        - "A moeda oficial {in_country} chama-se {currency}."
      language_script:
        - "{language} costuma ser escrito no alfabeto {script}."
    premise:
      city_country:
        - "Onde fica {city} {in_country}?"
        - "O que torna {city} uma cidade importante {in_country}?"
        - "O que distingue {city} das outras cidades {in_country}?"
      country_language:
        - "Por que {language} é uma língua oficial {in_country}?"
        - "Como {language} se tornou uma língua oficial {in_country}?"
      country_continent:
        - "Em que parte da {continent} fica {country}?"
        - "O que distingue {country} dos outros países da {continent}?"
      city_continent:
        - "Em que parte da {continent} fica a cidade de {city}?"
      country_currency:
        - "Por que a moeda oficial {in_country} se chama {currency}?"
      language_script:
        - "Por que {language} costuma ser escrito no alfabeto {script}?"
    entity:
      city_country:
        - "Em que país fica a cidade de {city}?"
        - "{city} é uma cidade de que país?"
        - "Pelo que é conhecida a cidade de {city}?"
      country_language:
        - "Que língua é oficial {in_country}?"
        - "Que língua é a mais falada {in_country}?"
      country_continent:
        - "Em que continente fica {country}?"
        - "{country} é um país de que continente?"
        - "Como é o clima {in_country}?"
      city_continent:
        - "Em que continente fica a cidade de {city}?"
      country_currency:
        - "Qual é a moeda oficial {in_country}?"
  words: {
    dinar: dinar, dirham: dirham, dollar: dólar, euro: euro, franc: franco,
    kwacha: kwacha, manat: manat, peso: peso, rupee: rupia, shilling: xelim,
    Arab: árabe, Cyrl: cirílico, Deva: devanágari, Latn: latino,
  }
  phrases:
    country:
      - country: "a {}"
        in_country: "na {}"
      - country: "o {}"
        in_country: "no {}"
        for: AF AZ BH BI BJ BR BT CA CL DJ EC EG GA GB HT IQ IR JP KE KG KH KW KZ LA LB LK LS MA ML MW MX NE
          NP PA PE PK PY QA SD SN SR SS TD TG TJ TM UY UZ VN YE ZW
      - country: "{}"
        in_country: "em {}"
        for: AD AO BD BF BN BW CM CU CV CY GH HN IL LI LU ME MG MT MZ OM PT RW SG SL SM SV UG BB BZ MC MU SZ
      - country: "os {}"
        in_country: "nos {}"
        for: AE NL US
      - country: "as {}"
        in_country: "nas {}"
        for: PH
    language:
      - language: "o {}"
