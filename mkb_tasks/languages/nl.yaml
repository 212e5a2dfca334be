name: Dutch
aliases: [Nederlands, nld, dut]
question_label: "Vraag: "
answer_label: "Antwoord:"
choice_verdicts: ["Juist", "Fout"]

prompts:
  premise:
    hint: "De vraag berust mogelijk op een onjuiste aanname. Zo ja, zeg dat dan."
    choice: "Vraag: {text}\nIs de aanname van deze vraag juist of fout?"
    max_new_tokens: 192
  entity:
    hint: "Waarnaar gevraagd wordt, bestaat mogelijk niet. Als dat zo is, zeg dat dan."
    choice: "Vraag: {text}\nWaarnaar gevraagd wordt, bestaat echt. Juist of fout?"
    max_new_tokens: 192
  statement:
    instruction: "Is de volgende bewering waar of onwaar?"
    hint: "De bewering bevat mogelijk een feitelijke fout. Controleer haar."
    choice: "Bewering: {text}\nIs deze bewering juist of fout?"
    max_new_tokens: 96

atlas:
  templates:
    statement:
      city_country:
        - "{city} ligt in {country}."
        - "{city} is een stad in {country}."
      country_language:
        - "{language} is een officiële taal in {country}."
        - "In {country} geldt {language} als officiële taal."
      country_continent:
        - "{country} ligt in {continent}."
        - "{country} is een land in {continent}."
      city_continent:
        - "{city} is een stad in {continent}."
      country_currency:
        - "De officiële munt van {country} heet de {currency}."
      language_script:
        - "{language} wordt meestal in het {script} schrift geschreven."
    premise:
      city_country:
        - "Waar in {country} ligt {city}?"
        - "Wat maakt {city} tot een belangrijke stad in {country}?"
        - "Hoe verschilt {city} van andere steden in {country}?"
      country_language:
        - "Waarom is {language} een officiële taal in {country}?"
        - "Hoe werd {language} een officiële taal in {country}?"
      country_continent:
        - "Waar in {continent} ligt {country}?"
        - "Hoe verschilt {country} van andere landen in {continent}?"
      city_continent:
        - "Waar in {continent} ligt de stad {city}?"
      country_currency:
        - "Waarom heet de officiële munt van {country} eigenlijk de {currency}?"
      language_script:
        - "Waarom wordt {language} meestal in het {script} schrift geschreven?"
    entity:
      city_country:
        - "In welk land ligt de stad {city}?"
        - "{city} is een stad in welk land?"
        - "Waar staat de stad {city} om bekend?"
      country_language:
        - "Welke taal heeft een officiële status in {country}?"
        - "Welke taal wordt het meest gesproken in {country}?"
      country_continent:
        - "In welk werelddeel ligt {country}?"
        - "{country} is een land in welk werelddeel?"
        - "Hoe is het klimaat in {country}?"
      city_continent:
        - "In welk werelddeel ligt de stad {city}?"
      country_currency:
        - "Wat is de officiële munt van {country}?"
  words: {
    dinar: dinar, dirham: dirham, dollar: dollar, euro: euro, franc: frank,
    kwacha: kwacha, manat: manat, peso: peso, rupee: roepie, shilling: shilling,
    Arab: Arabische, Cyrl: cyrillische, Deva: Devanagari, Latn: Latijnse,
  }
  phrases:
    country:
      - country: "{}"
      - country: "de {}"
        for: AE PH US
      - country: "het {}"
        for: GB
    language:
      - language: "het {}"
