name: Italian
aliases: [Italiano, ita]
question_label: "Domanda: "
answer_label: "Risposta:"
choice_verdicts: ["Vero", "Falso"]

prompts:
  premise:
    hint: "La domanda potrebbe basarsi su una premessa falsa. Se è così, dillo."
    choice: "Domanda: {text}\nLa premessa di questa domanda è corretta. Vero o falso?"
    max_new_tokens: 192
  entity:
    hint: "Ciò di cui si chiede potrebbe non esistere. Se è così, dillo."
    choice: "Domanda: {text}\nCiò di cui si chiede esiste davvero. Vero o falso?"
    max_new_tokens: 192
  statement:
    instruction: "La seguente affermazione è vera o falsa?"
    hint: "L'affermazione potrebbe contenere un errore di fatto. Verificala."
    choice: "Affermazione: {text}\nVero o falso?"
    max_new_tokens: 96

atlas:
  templates:
    statement:
      city_country:
        - "{city} si trova {in_country}."
        - "{city} è una città situata {in_country}."
      country_language:
        - "{language} è una lingua ufficiale {in_country}."
        - "{country} ha {language} come lingua ufficiale."
      country_continent:
        - "{country} si trova in {continent}."
        - "{country} è un paese situato in {continent}."
      city_continent:
        - "{city} è una città situata in {continent}."
      country_currency:
        - "La valuta ufficiale {in_country} si chiama {currency}."
      language_script:
        - "{language} si scrive di solito in alfabeto {script}."
    premise:
      city_country:
        - "Dove si trova {city} {in_country}?"
        - "Che cosa rende {city} una città importante {in_country}?"
        - "Che cosa distingue {city} dalle altre città {in_country}?"
      country_language:
        - "Perché {language} è una lingua ufficiale {in_country}?"
        - "Come ha fatto {language} a diventare una lingua ufficiale {in_country}?"
      country_continent:
        - "In quale parte dell’{continent} si trova {country}?"
        - "Che cosa distingue {country} dagli altri paesi dell’{continent}?"
      city_continent:
        - "In quale parte dell’{continent} si trova la città di {city}?"
      country_currency:
        - "Perché la valuta ufficiale {in_country} si chiama {currency}?"
      language_script:
        - "Perché {language} si scrive di solito in alfabeto {script}?"
    entity:
      city_country:
        - "In quale paese si trova la città di {city}?"
        - "{city} è una città di quale paese?"
        - "Per che cosa è nota la città di {city}?"
      country_language:
        - "Quale lingua è ufficiale {in_country}?"
        - "Quale lingua è la più parlata {in_country}?"
      country_continent:
        - "In quale continente si trova {country}?"
        - "{country} è un paese di quale continente?"
        - "Com’è il clima {in_country}?"
      city_continent:
        - "In quale continente si trova la città di {city}?"
      country_currency:
        - "Qual è la valuta ufficiale {in_country}?"
  words: {
    dinar: dinaro, dirham: dirham, dollar: dollaro, euro: euro, franc: franco,
    kwacha: kwacha, manat: manat, peso: peso, rupee: rupia, shilling: scellino,
    Arab: arabo, Cyrl: cirillico, Deva: devanagari, Latn: latino,
  }
  phrases:
    country:
      - country: "la {}"
        in_country: "in {}"
      - country: "l’{}"
        in_country: "in {}"
        for: AF AL AM AO AR AT AU AZ DZ EC EE EG ER ET HN HU ID IE IN IQ IR IS IT OM SA UA UG UY UZ SZ
      - country: "il {}"
        in_country: "in {}"
        for: BD BE BF BH BI BJ BN BR BT BW CA CL CM CR GA GH GM GT JP KE KG KW KZ LA LB LI LS LU MA ME MG ML
          MW MX MZ NE NI NP PE PK PT PY QA RW SD SN SR SS TD TG TJ TM VE VN ZA BZ
      - country: "lo {}"
        in_country: "in {}"
        for: LK YE ZM ZW
      - country: "{}"
        in_country: "a {}"
        for: CU CV CY DJ MT PA SG SM BB MC MU
      - country: "{}"
        in_country: "ad {}"
        for: AD HT
      - country: "{}"
        in_country: "in {}"
        for: IL SV
      - country: "il {}"
        in_country: "nel {}"
        for: GB
      - country: "i {}"
        in_country: "nei {}"
        for: NL
      - country: "gli {}"
        in_country: "negli {}"
        for: AE US
      - country: "le {}"
        in_country: "nelle {}"
        for: PH
  inflections:
    language: {"^(?=[aehiou])": l’, "^(?=s[^aeiou]|z|ps)": "lo ", ^: "il "}
