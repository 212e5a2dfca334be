name: Hebrew
aliases: [עברית, heb, iw]
question_label: "שאלה: "
answer_label: "תשובה:"
choice_verdicts: ["נכון", "שגוי"]

prompts:
  premise:
    hint: "ייתכן שהשאלה מבוססת על הנחה שגויה. אם כן, יש לציין זאת."
    choice: "שאלה: {text}\nההנחה שבשאלה נכונה. נכון או שגוי?"
    max_new_tokens: 288
  entity:
    hint: "ייתכן שהדבר שעליו שואלים אינו קיים. אם כן, יש לציין זאת."
    choice: "שאלה: {text}\nהדבר שעליו שואלים קיים באמת. נכון או שגוי?"
    max_new_tokens: 288
  statement:
    instruction: "האם הטענה הבאה נכונה או שגויה?"
    hint: "ייתכן שהטענה מכילה טעות עובדתית. יש לבדוק אותה."
    choice: "טענה: {text}\nנכון או שגוי?"
    max_new_tokens: 160

atlas:
  templates:
    statement:
      city_country:
        - "{city} נמצאת {in_country}."
        - "{city} היא עיר {in_country}."
      country_language:
        - "{language} היא שפה רשמית {in_country}."
        - "{in_country} יש מעמד של שפה רשמית ל{language}."
      country_continent:
        - "{country} נמצאת ב{continent}."
        - "{country} היא מדינה ב{continent}."
      city_continent:
        - "{city} היא עיר ב{continent}."
      country_currency:
        - "המטבע הרשמי {in_country} נקרא {currency}."
      language_script:
        - "{language} נכתבת בדרך כלל בכתב {script}."
    premise:
      city_country:
        - "היכן {in_country} נמצאת {city}?"
        - "מה הופך את {city} לעיר חשובה {in_country}?"
        - "במה שונה {city} מערים אחרות {in_country}?"
      country_language:
        - "מדוע {language} היא שפה רשמית {in_country}?"
        - "כיצד הפכה {language} לשפה רשמית {in_country}?"
      country_continent:
        - "היכן ב{continent} נמצאת {country}?"
        - "במה שונה {country} ממדינות אחרות ב{continent}?"
      city_continent:
        - "היכן ב{continent} נמצאת העיר {city}?"
      country_currency:
        - "מדוע המטבע הרשמי {in_country} נקרא {currency}?"
      language_script:
        - "מדוע {language} נכתבת בדרך כלל בכתב {script}?"
    entity:
      city_country:
        - "באיזו מדינה נמצאת העיר {city}?"
        - "{city} היא עיר באיזו מדינה?"
        - "במה ידועה העיר {city}?"
      country_language:
        - "איזו שפה היא שפה רשמית {in_country}?"
        - "מהי השפה המדוברת ביותר {in_country}?"
      country_continent:
        - "באיזו יבשת נמצאת {country}?"
        - "{country} היא מדינה באיזו יבשת?"
        - "מהו האקלים {in_country}?"
      city_continent:
        - "באיזו יבשת נמצאת העיר {city}?"
      country_currency:
        - "מהו המטבע הרשמי {in_country}?"
  words: {
    dinar: דינר, dirham: דירהם, dollar: דולר, euro: אירו, franc: פרנק,
    kwacha: קוואצ׳ה, manat: מאנאט, peso: פסו, rupee: רופי, shilling: שילינג,
    Arab: ערבי, Cyrl: קירילי, Deva: דוונאגרי, Latn: לטיני,
  }
  reference_answers: false
  inflections:
    in_country:
      ^ה(?=פיליפינים|ממלכה): ב
      ^(?=ו[^ו]): בו
      ^: ב
