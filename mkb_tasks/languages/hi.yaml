name: Hindi
aliases: [हिन्दी, हिंदी, hin]
question_label: "प्रश्न: "
answer_label: "उत्तर:"
choice_verdicts: ["सही", "गलत"]

prompts:
  premise:
    hint: "प्रश्न किसी गलत धारणा पर आधारित हो सकता है। यदि ऐसा है, तो बताइए।"
    choice: "प्रश्न: {text}\nइस प्रश्न की धारणा सही है या गलत?"
    max_new_tokens: 384
  entity:
    hint: "हो सकता है कि पूछी गई चीज़ मौजूद ही न हो। यदि ऐसा है, तो बताइए।"
    choice: "प्रश्न: {text}\nपूछी गई चीज़ सचमुच मौजूद है। सही या गलत?"
    max_new_tokens: 384
  statement:
    instruction: "निम्नलिखित कथन सही है या गलत?"
    hint: "कथन में कोई तथ्यात्मक त्रुटि हो सकती है। इसकी जाँच कीजिए।"
    choice: "कथन: {text}\nयह कथन सही है या गलत?"
    max_new_tokens: 256

atlas:
  templates:
    statement:
      city_country:
        - "{city} शहर {country} में स्थित है।"
        - "{country} के शहरों में से एक {city} है।"
      country_language:
        - "{country} की एक आधिकारिक भाषा {language} है।"
        - "{country} में आधिकारिक भाषा का दर्जा {language} को प्राप्त है।"
      country_continent:
        - "{country} देश {continent} में स्थित है।"
        - "{continent} के देशों में से एक {country} है।"
      city_continent:
        - "{city} शहर {continent} में स्थित है।"
      country_currency:
        - "{country} की आधिकारिक मुद्रा का नाम {currency} है।"
      language_script:
        - "{language} भाषा आम तौर पर {script} लिपि में लिखी जाती है।"
    premise:
      city_country:
        - "{country} के किस हिस्से में {city} स्थित है?"
        - "{city} को कौन-सी बात {country} का एक महत्वपूर्ण शहर बनाती है?"
        - "{country} के अन्य शहरों से {city} कैसे अलग है?"
      country_language:
        - "{country} में आधिकारिक भाषा का दर्जा {language} को क्यों प्राप्त है?"
        - "{country} में आधिकारिक भाषा का दर्जा {language} को कैसे मिला?"
      country_continent:
        - "{continent} के किस हिस्से में {country} स्थित है?"
        - "{continent} के अन्य देशों से {country} कैसे अलग है?"
      city_continent:
        - "{continent} के किस हिस्से में {city} शहर स्थित है?"
      country_currency:
        - "{country} की आधिकारिक मुद्रा का नाम {currency} क्यों है?"
      language_script:
        - "{language} भाषा आम तौर पर {script} लिपि में क्यों लिखी जाती है?"
    entity:
      city_country:
        - "{city} शहर किस देश में है?"
        - "{city} किस देश का शहर है?"
        - "{city} शहर किस लिए जाना जाता है?"
      country_language:
        - "{country} में किस भाषा को आधिकारिक दर्जा प्राप्त है?"
        - "{country} में कौन-सी भाषा सबसे ज़्यादा बोली जाती है?"
      country_continent:
        - "{country} किस महाद्वीप में है?"
        - "{country} किस महाद्वीप का देश है?"
        - "{country} की जलवायु कैसी है?"
      city_continent:
        - "{city} शहर किस महाद्वीप में है?"
      country_currency:
        - "{country} की आधिकारिक मुद्रा क्या है?"
  words: {
    dinar: दीनार, dirham: दिरहम, dollar: डॉलर, euro: यूरो, franc: फ़्रैंक,
    kwacha: क्वाचा, manat: मनात, peso: पेसो, rupee: रुपया, shilling: शिलिंग,
    Arab: अरबी, Cyrl: सिरिलिक, Deva: देवनागरी, Latn: लैटिन,
  }
