name: German
aliases: [Deutsch, deu, ger]
question_label: "Frage: "
answer_label: "Antwort:"
choice_verdicts: ["Richtig", "Falsch"]

prompts:
  premise:
    hint: "Die Frage beruht möglicherweise auf einer falschen Annahme. Wenn ja, sage es."
    choice: "Frage: {text}\nIst die Annahme dieser Frage richtig oder falsch?"
    max_new_tokens: 192
  entity:
    hint: "Das, wonach gefragt wird, existiert möglicherweise nicht. Wenn dem so ist, sage es."
    choice: "Frage: {text}\nDas, wonach gefragt wird, gibt es wirklich. Richtig oder falsch?"
    max_new_tokens: 192
  statement:
    instruction: "Ist die folgende Aussage wahr oder falsch?"
    hint: "Die Aussage enthält möglicherweise einen sachlichen Fehler. Prüfe sie."
    choice: "Aussage: {text}\nIst diese Aussage richtig oder falsch?"
    max_new_tokens: 96

atlas:
  templates:
    statement:
      city_country:
        - "{city} liegt {in_country}."
        - "{city} ist eine Stadt {in_country}."
      country_language:
        - "{language} ist eine Amtssprache {in_country}."
        - "{country} hat {language} als Amtssprache."
      country_continent:
        - "{country} liegt in {continent}."
        - "{country} ist ein Land in {continent}."
      city_continent:
        - "{city} ist eine Stadt in {continent}."
      country_currency:
        - "Die offizielle Währung {in_country} heißt {currency}."
      language_script:
        - "{language} wird gewöhnlich in {script} geschrieben."
    premise:
      city_country:
        - "Wo {in_country} liegt {city}?"
        - "Was macht {city} zu einer wichtigen Stadt {in_country}?"
        - "Wie unterscheidet sich {city} von anderen Städten {in_country}?"
      country_language:
        - "Warum ist {language} eine Amtssprache {in_country}?"
        - "Wie wurde {language} zu einer Amtssprache {in_country}?"
      country_continent:
        - "Wo in {continent} liegt {country}?"
        - "Wie unterscheidet sich {country} von anderen Ländern in {continent}?"
      city_continent:
        - "Wo in {continent} liegt die Stadt {city}?"
      country_currency:
        - "Warum trägt die offizielle Währung {in_country} den Namen {currency}?"
      language_script:
        - "Warum wird {language} gewöhnlich in {script} geschrieben?"
    entity:
      city_country:
        - "In welchem Land liegt die Stadt {city}?"
        - "{city} ist eine Stadt in welchem Land?"
        - "Wofür ist die Stadt {city} bekannt?"
      country_language:
        - "Welche Sprache ist {in_country} Amtssprache?"
        - "Welche Sprache wird {in_country} am meisten gesprochen?"
      country_continent:
        - "Auf welchem Kontinent liegt {country}?"
        - "{country} ist ein Land auf welchem Kontinent?"
        - "Wie ist das Klima {in_country}?"
      city_continent:
        - "Auf welchem Kontinent liegt die Stadt {city}?"
      country_currency:
        - "Was ist die offizielle Währung {in_country}?"
  words: {
    dinar: Dinar, dirham: Dirham, dollar: Dollar, euro: Euro, franc: Franc oder Franken,
    kwacha: Kwacha, manat: Manat, peso: Peso, rupee: Rupie, shilling: Schilling,
    Arab: arabischer Schrift, Cyrl: kyrillischer Schrift, Deva: Devanagari-Schrift, Latn: lateinischer Schrift,
  }
  phrases:
    country:
      - country: "{}"
        in_country: "in {}"
      - country: "die {}"
        in_country: "in der {}"
        for: CH MD MN SK TR UA
      - country: "der {}"
        in_country: "im {}"
        for: IQ IR LB SD SS TD YE
      - country: "{}"
        in_country: "auf {}"
        for: BB MU
      - country: "die {}"
        in_country: "auf den {}"
        for: PH
      - country: "die {}"
        in_country: "in den {}n"
        for: NL
      - country: "die Vereinigten Staaten"
        in_country: "in den Vereinigten Staaten"
        for: US
      - country: "das Vereinigte Königreich"
        in_country: "im Vereinigten Königreich"
        for: GB
      - country: "die Vereinigten Arabischen Emirate"
        in_country: "in den Vereinigten Arabischen Emiraten"
        for: AE
