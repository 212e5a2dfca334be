name: French
aliases: [Français, fra, fre]
question_label: "Question : "
answer_label: "Réponse :"
choice_verdicts: ["Vrai", "Faux"]

prompts:
  premise:
    hint: "La question repose peut-être sur une prémisse fausse. Si c'est le cas, dites-le."
    choice: "Question : {text}\nLa prémisse de cette question est correcte. Vrai ou faux ?"
    max_new_tokens: 192
  entity:
    hint: "L'objet de la question n'existe peut-être pas. Si c'est le cas, dites-le."
    choice: "Question : {text}\nL'objet de cette question existe réellement. Vrai ou faux ?"
    max_new_tokens: 192
  statement:
    instruction: "L'affirmation suivante est-elle vraie ou fausse ?"
    hint: "L'affirmation contient peut-être une erreur factuelle. Vérifiez-la."
    choice: "Affirmation : {text}\nVrai ou faux ?"
    max_new_tokens: 96

atlas:
  templates:
    statement:
      city_country:
        - "{city} se trouve {in_country}."
        - "{city} est une ville située {in_country}."
      country_language:
        - "{language} est une langue officielle {in_country}."
        - "{country} a {language} comme langue officielle."
      country_continent:
        - "{country} se trouve en {continent}."
        - "{country} est un pays situé en {continent}."
      city_continent:
        - "{city} est une ville située en {continent}."
      country_currency:
        - "La monnaie officielle {in_country} s’appelle {currency}."
      language_script:
        - "{language} s’écrit généralement en alphabet {script}."
    premise:
      city_country:
        - "Où se trouve {city} {in_country} ?"
        - "En quoi {city} est-elle une ville importante {in_country} ?"
        - "Qu’est-ce qui distingue {city} des autres villes {in_country} ?"
      country_language:
        - "Pourquoi {language} est-il une langue officielle {in_country} ?"
        - "Comment {language} est-il devenu une langue officielle {in_country} ?"
      country_continent:
        - "Où se trouve {country} en {continent} ?"
        - "Qu’est-ce qui distingue {country} des autres pays d’{continent} ?"
      city_continent:
        - "Dans quelle partie de l’{continent} se trouve la ville appelée {city} ?"
      country_currency:
        - "Pourquoi la monnaie officielle {in_country} s’appelle-t-elle {currency} ?"
      language_script:
        - "Pourquoi {language} s’écrit-il généralement en alphabet {script} ?"
    entity:
      city_country:
        - "Dans quel pays se trouve la ville appelée {city} ?"
        - "{city} est une ville de quel pays ?"
        - "Pour quoi la ville appelée {city} est-elle connue ?"
      country_language:
        - "Quelle langue a un statut officiel {in_country} ?"
        - "Quelle langue est la plus parlée {in_country} ?"
      country_continent:
        - "Sur quel continent se trouve {country} ?"
        - "{country} est un pays de quel continent ?"
        - "Quel est le climat {in_country} ?"
      city_continent:
        - "Sur quel continent se trouve la ville appelée {city} ?"
      country_currency:
        - "Quelle est la monnaie officielle {in_country} ?"
  words: {
    dinar: le dinar, dirham: le dirham, dollar: le dollar, euro: l’euro, franc: le franc,
    kwacha: le kwacha, manat: le manat, peso: le peso, rupee: la roupie, shilling: le shilling,
    Arab: arabe, Cyrl: cyrillique, Deva: devanagari, Latn: latin,
  }
  phrases:
    country:
      - country: "la {}"
        in_country: "en {}"
      - country: "l’{}"
        in_country: "en {}"
        for: AD AF AL AM AO AR AT AU AZ DE DZ EC EE EG ER ES ET ID IE IN IQ IR IS IT SA UA UG UY UZ ZA SZ
      - country: "le {}"
        in_country: "au {}"
        for: BD BF BI BJ BN BR BT BW CA CL CM CR CV DK GA GB GH GT HN JP KE KG KH KW KZ LA LB LI LK LR LS LU
          MA ME ML MW MX MZ NE NG NI NP PA PE PK PT PY QA RW SD SN SR SS SV TD TG TJ TM VE VN YE ZW BZ GY
      - country: "les {}"
        in_country: "aux {}"
        for: AE NL PH US
      - country: "{}"
        in_country: "à {}"
        for: BH CU CY DJ MG MT OM SG SM MC MU
      - country: "la {}"
        in_country: "à la {}"
        for: BB
      - country: "{}"
        in_country: "en {}"
        for: HT IL
  inflections:
    language: {"^(?=[aeéiou]|hébreu|hindi)": l’, ^: "le "}
