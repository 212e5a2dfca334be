name: Swahili
aliases: [Kiswahili, swa, swh]
question_label: "Swali: "
answer_label: "Jibu:"
choice_verdicts: ["Kweli", "Uongo"]

prompts:
  premise:
    hint: "Swali linaweza kuwa na dhana isiyo ya kweli. Ikiwa ni hivyo, sema."
    choice: "Swali: {text}\nDhana ya swali hili ni kweli au uongo?"
    max_new_tokens: 224
  entity:
    hint: "Kinachoulizwa huenda hakipo. Ikiwa ni hivyo, sema."
    choice: "Swali: {text}\nKinachoulizwa kipo kweli. Kweli au uongo?"
    max_new_tokens: 224
  statement:
    instruction: "Je, kauli ifuatayo ni kweli au uongo?"
    hint: "Kauli inaweza kuwa na habari isiyo sahihi. Ihakiki."
    choice: "Kauli: {text}\nJe, kauli hii ni kweli au uongo?"
    max_new_tokens: 128

atlas:
  templates:
    statement:
      city_country:
        - "Mji wa {city} uko nchini {country}."
        - "{city} ni mji nchini {country}."
      country_language:
        - "{language} ni lugha rasmi nchini {country}."
        - "Nchi ya {country} inatumia {language} kama lugha rasmi."
      country_continent:
        - "Nchi ya {country} iko barani {continent}."
        - "{country} ni nchi iliyo barani {continent}."
      city_continent:
        - "Mji wa {city} uko barani {continent}."
      country_currency:
        - "Sarafu rasmi ya {country} inaitwa {currency}."
      language_script:
        - "{language} kwa kawaida huandikwa kwa herufi za {script}."
    premise:
      city_country:
        - "Mji wa {city} uko sehemu gani ya {country}?"
        - "Ni nini kinachoufanya {city} kuwa mji muhimu nchini {country}?"
        - "Mji wa {city} unatofautianaje na miji mingine nchini {country}?"
      country_language:
        - "Kwa nini {language} ni lugha rasmi nchini {country}?"
        - "{language} kilikuwaje lugha rasmi nchini {country}?"
      country_continent:
        - "Nchi ya {country} iko sehemu gani ya {continent}?"
        - "Nchi ya {country} inatofautianaje na nchi nyingine barani {continent}?"
      city_continent:
        - "Mji wa {city} uko sehemu gani ya {continent}?"
      country_currency:
        - "Kwa nini sarafu rasmi ya {country} inaitwa {currency}?"
      language_script:
        - "Kwa nini {language} kwa kawaida huandikwa kwa herufi za {script}?"
    entity:
      city_country:
        - "Mji wa {city} uko katika nchi gani?"
        - "{city} ni mji wa nchi gani?"
        - "Mji wa {city} unajulikana kwa nini?"
      country_language:
        - "Lugha gani ni rasmi nchini {country}?"
        - "Lugha gani inazungumzwa zaidi nchini {country}?"
      country_continent:
        - "Nchi ya {country} iko katika bara gani?"
        - "{country} ni nchi ya bara gani?"
        - "Tabianchi ikoje nchini {country}?"
      city_continent:
        - "Mji wa {city} uko katika bara gani?"
      country_currency:
        - "Sarafu rasmi ya {country} ni ipi?"
  words: {
    dinar: dinari, dirham: dirham, dollar: dola, euro: yuro, franc: faranga,
    kwacha: kwacha, manat: manat, peso: peso, rupee: rupia, shilling: shilingi,
    Arab: Kiarabu, Cyrl: Kisirili, Deva: Kidevanagari, Latn: Kilatini,
  }
