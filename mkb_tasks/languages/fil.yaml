name: Filipino
aliases: [Tagalog, tl, tgl]
question_label: "Tanong: "
answer_label: "Sagot:"
choice_verdicts: ["Tama", "Mali"]

prompts:
  premise:
    hint: "Maaaring nakabatay ang tanong sa maling palagay. Kung gayon, sabihin ito."
    choice: "Tanong: {text}\nTama ba o mali ang palagay ng tanong na ito?"
    max_new_tokens: 224
  entity:
    hint: "Maaaring hindi umiiral ang itinatanong. Kung gayon, sabihin ito."
    choice: "Tanong: {text}\nTalagang umiiral ang itinatanong. Tama o mali?"
    max_new_tokens: 224
  statement:
    instruction: "Tama ba o mali ang sumusunod na pahayag?"
    hint: "Maaaring may maling impormasyon ang pahayag. Suriin ito."
    choice: "Pahayag: {text}\nTama ba o mali ang pahayag na ito?"
    max_new_tokens: 128

atlas:
  templates:
    statement:
      city_country:
        - "Ang {city} ay nasa {country}."
        - "Ang {city} ay isang lungsod sa {country}."
      country_language:
        - "Ang {language} ay isang opisyal na wika sa {country}."
        - "Ginagamit ng {country} ang {language} bilang opisyal na wika."
      country_continent:
        - "Ang {country} ay nasa {continent}."
        - "Ang {country} ay isang bansa sa {continent}."
      city_continent:
        - "Ang {city} ay isang lungsod sa {continent}."
      country_currency:
        - "Ang opisyal na salapi ng {country} ay tinatawag na {currency}."
      language_script:
        - "Ang wikang {language} ay karaniwang isinusulat sa alpabetong {script}."
    premise:
      city_country:
        - "Saan sa {country} matatagpuan ang {city}?"
        - "Bakit mahalagang lungsod sa {country} ang {city}?"
        - "Paano naiiba ang {city} sa ibang mga lungsod sa {country}?"
      country_language:
        - "Bakit opisyal na wika sa {country} ang {language}?"
        - "Paano naging opisyal na wika sa {country} ang {language}?"
      country_continent:
        - "Saan sa {continent} matatagpuan ang {country}?"
        - "Paano naiiba ang {country} sa ibang mga bansa sa {continent}?"
      city_continent:
        - "Saan sa {continent} matatagpuan ang lungsod ng {city}?"
      country_currency:
        - "Bakit tinatawag na {currency} ang opisyal na salapi ng {country}?"
      language_script:
        - "Bakit karaniwang isinusulat sa alpabetong {script} ang wikang {language}?"
    entity:
      city_country:
        - "Saang bansa matatagpuan ang lungsod ng {city}?"
        - "Ang {city} ay lungsod sa anong bansa?"
        - "Saan kilala ang lungsod ng {city}?"
      country_language:
        - "Anong wika ang opisyal sa {country}?"
        - "Anong wika ang pinakamalawak na sinasalita sa {country}?"
      country_continent:
        - "Saang kontinente matatagpuan ang {country}?"
        - "Ang {country} ay bansa sa anong kontinente?"
        - "Ano ang klima sa {country}?"
      city_continent:
        - "Saang kontinente matatagpuan ang lungsod ng {city}?"
      country_currency:
        - "Ano ang opisyal na salapi ng {country}?"
  words: {
    dinar: dinar, dirham: dirham, dollar: dolyar, euro: euro, franc: franc,
    kwacha: kwacha, manat: manat, peso: piso, rupee: rupee, shilling: shilling,
    Arab: Arabe, Cyrl: Siriliko, Deva: Devanagari, Latn: Latin,
  }
