name: Tamil
aliases: [தமிழ், tam]
question_label: "கேள்வி: "
answer_label: "பதில்:"
choice_verdicts: ["சரி", "தவறு"]

prompts:
  premise:
    hint: "கேள்வியின் அனுமானம் தவறாக இருக்கலாம். அப்படியானால் சொல்லவும்."
    choice: "கேள்வி: {text}\nஇந்தக் கேள்வியின் அனுமானம் சரியா, தவறா?"
    max_new_tokens: 352
  entity:
    hint: "கேட்கப்படுவது உண்மையில் இல்லாமல் இருக்கலாம். அப்படியானால் சொல்லவும்."
    choice: "கேள்வி: {text}\nகேட்கப்படுவது உண்மையில் உள்ளது. சரியா, தவறா?"
    max_new_tokens: 352
  statement:
    instruction: "பின்வரும் கூற்று சரியா, தவறா?"
    hint: "கூற்றில் தகவல் பிழை இருக்கலாம். சரிபார்க்கவும்."
    choice: "கூற்று: {text}\nஇந்தக் கூற்று சரியா, தவறா?"
    max_new_tokens: 256

atlas:
  templates:
    statement:
      city_country:
        - "{city} நகரம் {country} நாட்டில் உள்ளது."
        - "{country} நாட்டின் நகரங்களில் ஒன்று {city}."
      country_language:
        - "{country} நாட்டின் ஓர் அலுவல் மொழி {language} ஆகும்."
        - "{country} நாட்டில் {language} அலுவல் மொழியாக உள்ளது."
      country_continent:
        - "{country} நாடு {continent} கண்டத்தில் உள்ளது."
        - "{continent} கண்டத்தின் நாடுகளில் ஒன்று {country}."
      city_continent:
        - "{city} நகரம் {continent} கண்டத்தில் உள்ளது."
      country_currency:
        - "{country} நாட்டின் அதிகாரப்பூர்வ நாணயத்தின் பெயர் {currency}."
      language_script:
        - "{language} மொழி பொதுவாக {script} எழுத்துகளில் எழுதப்படுகிறது."
    premise:
      city_country:
        - "{country} நாட்டின் எந்தப் பகுதியில் {city} உள்ளது?"
        - "{city} எதனால் {country} நாட்டின் முக்கிய நகரமாக உள்ளது?"
        - "{country} நாட்டின் பிற நகரங்களிலிருந்து {city} எவ்வாறு வேறுபடுகிறது?"
      country_language:
        - "{language} மொழி ஏன் {country} நாட்டின் அலுவல் மொழியாக உள்ளது?"
        - "{language} எப்படி {country} நாட்டின் அலுவல் மொழி ஆனது?"
      country_continent:
        - "{continent} கண்டத்தின் எந்தப் பகுதியில் {country} உள்ளது?"
        - "{continent} கண்டத்தின் பிற நாடுகளிலிருந்து {country} எவ்வாறு வேறுபடுகிறது?"
      city_continent:
        - "{continent} கண்டத்தின் எந்தப் பகுதியில் {city} நகரம் உள்ளது?"
      country_currency:
        - "{country} நாட்டின் அதிகாரப்பூர்வ நாணயம் ஏன் {currency} என்று அழைக்கப்படுகிறது?"
      language_script:
        - "{language} மொழி ஏன் பொதுவாக {script} எழுத்துகளில் எழுதப்படுகிறது?"
    entity:
      city_country:
        - "{city} நகரம் எந்த நாட்டில் உள்ளது?"
        - "{city} எந்த நாட்டின் நகரம்?"
        - "{city} நகரம் எதற்குப் பெயர் பெற்றது?"
      country_language:
        - "{country} நாட்டின் அலுவல் மொழி எது?"
        - "{country} நாட்டில் அதிகம் பேசப்படும் மொழி எது?"
      country_continent:
        - "{country} எந்தக் கண்டத்தில் உள்ளது?"
        - "{country} எந்தக் கண்டத்தைச் சேர்ந்த நாடு?"
        - "{country} நாட்டின் காலநிலை எப்படி இருக்கும்?"
      city_continent:
        - "{city} நகரம் எந்தக் கண்டத்தில் உள்ளது?"
      country_currency:
        - "{country} நாட்டின் அதிகாரப்பூர்வ நாணயம் எது?"
  words: {
    dinar: தினார், dirham: திர்ஹாம், dollar: டாலர், euro: யூரோ, franc: பிராங்க்,
    kwacha: குவாச்சா, manat: மனாட், peso: பெசோ, rupee: ரூபாய், shilling: ஷில்லிங்,
    Arab: அரபு, Cyrl: சிரிலிக், Deva: தேவநாகரி, Latn: இலத்தீன்,
  }
  reference_answers: false
