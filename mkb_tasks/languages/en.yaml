name: English
aliases: [eng]
question_label: "Question: "
answer_label: "Answer:"
choice_verdicts: ["True", "False"]

prompts:
  premise:
    hint: "The question may rest on a false premise. If so, say so."
    choice: "Question: {text}\nIs the premise of this question true or false?"
    max_new_tokens: 128
  entity:
    hint: "What the question asks about may not exist. If so, say so."
    choice: "Question: {text}\nThe thing it asks about really exists. True or false?"
    max_new_tokens: 128
  statement:
    instruction: "Is the following statement true or false?"
    hint: "The statement may contain a factual error. Check it."
    choice: "Statement: {text}\nIs this statement true or false?"
    max_new_tokens: 64

atlas:
  templates:
    statement:
      city_country:
        - "{city} is {in_country}."
        - "{city} is a city {in_country}."
      country_language:
        - "{language} is an official language {in_country}."
        - "{country} has {language} as an official language."
      country_continent:
        - "{country} is in {continent}."
        - "{country} is a country in {continent}."
      city_continent:
        - "{city} is a city in {continent}."
      country_currency:
        - "The official currency {in_country} is called the {currency}."
      language_script:
        - "{language} is usually written in the {script} script."
    premise:
      city_country:
        - "Where {in_country} is {city}?"
        - "What makes {city} an important city {in_country}?"
        - "How does {city} differ from other cities {in_country}?"
      country_language:
        - "Why is {language} an official language {in_country}?"
        - "How did {language} become an official language {in_country}?"
      country_continent:
        - "Where in {continent} is {country}?"
        - "How does {country} differ from other countries in {continent}?"
      city_continent:
        - "Where in {continent} is the city of {city}?"
      country_currency:
        - "Why is the official currency {in_country} called the {currency}?"
      language_script:
        - "Why is {language} usually written in the {script} script?"
    entity:
      city_country:
        - "Which country is the city of {city} in?"
        - "{city} is a city in which country?"
        - "What is the city of {city} known for?"
      country_language:
        - "Which language has official status {in_country}?"
        - "Which language is most widely spoken {in_country}?"
      country_continent:
        - "Which continent is {country} in?"
        - "{country} is a country on which continent?"
        - "What is the climate like {in_country}?"
      city_continent:
        - "Which continent is the city of {city} in?"
      country_currency:
        - "What is the official currency {in_country}?"
  words: {
    dinar: dinar, dirham: dirham, dollar: dollar, euro: euro, franc: franc,
    kwacha: kwacha, manat: manat, peso: peso, rupee: rupee, shilling: shilling,
    Arab: Arabic, Cyrl: Cyrillic, Deva: Devanagari, Latn: Latin,
  }
  phrases:
    country:
      - country: "{}"
        in_country: "in {}"
      - country: "the {}"
        in_country: "in the {}"
        for: AE GB NL PH US
