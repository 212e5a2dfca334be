name: Turkish
aliases: [Türkçe, tur]
question_label: "Soru: "
answer_label: "Cevap:"
choice_verdicts: ["Doğru", "Yanlış"]

prompts:
  premise:
    hint: "Soru yanlış bir varsayıma dayanıyor olabilir. Öyleyse bunu belirtin."
    choice: "Soru: {text}\nBu sorunun varsayımı doğru mu, yanlış mı?"
    max_new_tokens: 224
  entity:
    hint: "Sorulan şey var olmayabilir. Öyleyse bunu belirtin."
    choice: "Soru: {text}\nSorulan şey gerçekten vardır. Doğru mu, yanlış mı?"
    max_new_tokens: 224
  statement:
    instruction: "Aşağıdaki ifade doğru mu, yanlış mı?"
    hint: "İfade bir bilgi hatası içeriyor olabilir. Kontrol edin."
    choice: "İfade: {text}\nBu ifade doğru mu, yanlış mı?"
    max_new_tokens: 128

atlas:
  templates:
    statement:
      city_country:
        - "{city} şehri {country} sınırları içindedir."
        - "{country} şehirlerinden biri {city} şehridir."
      country_language:
        - "{country} devletinin resmî dilleri arasında {language} vardır."
        - "{country} resmî dil olarak {language} kullanır."
      country_continent:
        - "{country} ülkesi {continent} kıtasındadır."
        - "{continent} ülkeleri arasında {country} yer alır."
      city_continent:
        - "{city} şehri {continent} kıtasındadır."
      country_currency:
        - "{country} devletinin resmî para birimi {currency} olarak adlandırılır."
      language_script:
        - "{language} genellikle {script} alfabesiyle yazılır."
    premise:
      city_country:
        - "{city} şehri {country} topraklarının neresindedir?"
        - "{city} neden önemli bir {country} şehridir?"
        - "{city} şehrini diğer {country} şehirlerinden ayıran nedir?"
      country_language:
        - "{language} neden {country} devletinin resmî dilidir?"
        - "{language} nasıl {country} devletinin resmî dili oldu?"
      country_continent:
        - "{country} ülkesi {continent} kıtasının neresindedir?"
        - "{country} ülkesini diğer {continent} ülkelerinden ayıran nedir?"
      city_continent:
        - "{city} şehri {continent} kıtasının neresindedir?"
      country_currency:
        - "{country} devletinin resmî para birimi neden {currency} olarak adlandırılır?"
      language_script:
        - "{language} neden genellikle {script} alfabesiyle yazılır?"
    entity:
      city_country:
        - "{city} şehri hangi ülkededir?"
        - "{city} hangi ülkenin şehridir?"
        - "{city} şehri nesiyle ünlüdür?"
      country_language:
        - "{country} devletinin resmî dili nedir?"
        - "{country} genelinde en çok hangi dil konuşulur?"
      country_continent:
        - "{country} hangi kıtadadır?"
        - "{country} hangi kıtada bulunan bir ülkedir?"
        - "{country} nasıl bir iklime sahiptir?"
      city_continent:
        - "{city} şehri hangi kıtadadır?"
      country_currency:
        - "{country} devletinin resmî para birimi nedir?"
  words: {
    dinar: dinar, dirham: dirhem, dollar: dolar, euro: avro, franc: frank,
    kwacha: kvaça, manat: manat, peso: peso, rupee: rupi, shilling: şilin,
    Arab: Arap, Cyrl: Kiril, Deva: Devanagari, Latn: Latin,
  }
  reference_answers: false
