name: Burmese
aliases: [မြန်မာ, Myanmar, mya, bur]
question_label: "မေးခွန်း: "
answer_label: "အဖြေ:"
choice_verdicts: ["မှန်", "မှား"]

prompts:
  premise:
    hint: "မေးခွန်း၏ ယူဆချက် မှားနေနိုင်သည်။ မှားလျှင် ပြောပါ။"
    choice: "မေးခွန်း: {text}\nဤမေးခွန်း၏ ယူဆချက် မှန်သလား၊ မှားသလား။"
    max_new_tokens: 352
  entity:
    hint: "မေးထားသည့်အရာ တကယ်မရှိဘဲ နေနိုင်သည်။ မရှိလျှင် ပြောပါ။"
    choice: "မေးခွန်း: {text}\nမေးထားသည့်အရာ တကယ်ရှိသည်။ မှန်သလား၊ မှားသလား။"
    max_new_tokens: 352
  statement:
    instruction: "အောက်ပါအဆို မှန်သလား၊ မှားသလား။"
    hint: "အဆိုတွင် အချက်အလက်အမှား ပါနိုင်သည်။ စစ်ဆေးပါ။"
    choice: "အဆို: {text}\nဤအဆို မှန်သလား၊ မှားသလား။"
    max_new_tokens: 256

atlas:
  templates:
    statement:
      city_country:
        - "{city}မြို့သည် {country}နိုင်ငံတွင် ရှိသည်။"
        - "{city}သည် {country}နိုင်ငံရှိ မြို့တစ်မြို့ ဖြစ်သည်။"
      country_language:
        - "{language}ဘာသာသည် {country}နိုင်ငံ၏ ရုံးသုံးဘာသာစကားတစ်ခု ဖြစ်သည်။"
        - "{country}နိုင်ငံသည် {language}ဘာသာကို ရုံးသုံးဘာသာစကားအဖြစ် သတ်မှတ်ထားသည်။"
      country_continent:
        - "{country}နိုင်ငံသည် {continent}တိုက်တွင် ရှိသည်။"
        - "{country}သည် {continent}တိုက်ရှိ နိုင်ငံတစ်ခု ဖြစ်သည်။"
      city_continent:
        - "{city}မြို့သည် {continent}တိုက်တွင် ရှိသည်။"
      country_currency:
        - "{country}နိုင်ငံ၏ တရားဝင်ငွေကြေးကို {currency}ဟု ခေါ်သည်။"
      language_script:
        - "{language}ဘာသာကို အများအားဖြင့် {script}အက္ခရာဖြင့် ရေးသည်။"
    premise:
      city_country:
        - "{city}မြို့သည် {country}နိုင်ငံ၏ မည်သည့်နေရာတွင် ရှိသနည်း။"
        - "{city}မြို့သည် {country}နိုင်ငံတွင် အဘယ်ကြောင့် အရေးပါသနည်း။"
        - "{city}မြို့သည် {country}နိုင်ငံရှိ အခြားမြို့များနှင့် မည်သို့ ကွာခြားသနည်း။"
      country_language:
        - "{language}ဘာသာသည် အဘယ်ကြောင့် {country}နိုင်ငံ၏ ရုံးသုံးဘာသာစကား ဖြစ်သနည်း။"
        - "{language}ဘာသာသည် {country}နိုင်ငံ၏ ရုံးသုံးဘာသာစကား မည်သို့ ဖြစ်လာသနည်း။"
      country_continent:
        - "{country}နိုင်ငံသည် {continent}တိုက်၏ မည်သည့်နေရာတွင် ရှိသနည်း။"
        - "{country}နိုင်ငံသည် {continent}တိုက်ရှိ အခြားနိုင်ငံများနှင့် မည်သို့ ကွာခြားသနည်း။"
      city_continent:
        - "{city}မြို့သည် {continent}တိုက်၏ မည်သည့်နေရာတွင် ရှိသနည်း။"
      country_currency:
        - "{country}နိုင်ငံ၏ တရားဝင်ငွေကြေးကို အဘယ်ကြောင့် {currency}ဟု ခေါ်သနည်း။"
      language_script:
        - "{language}ဘာသာကို အဘယ်ကြောင့် အများအားဖြင့် {script}အက္ခရာဖြင့် ရေးသနည်း။"
    entity:
      city_country:
        - "{city}မြို့သည် မည်သည့်နိုင်ငံတွင် ရှိသနည်း။"
        - "{city}သည် မည်သည့်နိုင်ငံ၏ မြို့ ဖြစ်သနည်း။"
        - "{city}မြို့သည် မည်သည့်အရာကြောင့် ထင်ရှားသနည်း။"
      country_language:
        - "{country}နိုင်ငံ၏ ရုံးသုံးဘာသာစကားမှာ အဘယ်နည်း။"
        - "{country}နိုင်ငံတွင် မည်သည့်ဘာသာစကားကို အများဆုံး ပြောသနည်း။"
      country_continent:
        - "{country}နိုင်ငံသည် မည်သည့်တိုက်တွင် ရှိသနည်း။"
        - "{country}သည် မည်သည့်တိုက်ရှိ နိုင်ငံ ဖြစ်သနည်း။"
        - "{country}နိုင်ငံ၏ ရာသီဥတုမှာ မည်သို့ ရှိသနည်း။"
      city_continent:
        - "{city}မြို့သည် မည်သည့်တိုက်တွင် ရှိသနည်း။"
      country_currency:
        - "{country}နိုင်ငံ၏ တရားဝင်ငွေကြေးမှာ အဘယ်နည်း။"
  words: {
    dinar: ဒီနာ, dirham: ဒီရဟမ်, dollar: ဒေါ်လာ, euro: ယူရို, franc: ဖရန့်,
    kwacha: ကွာချာ, manat: မာနတ်, peso: ပီဆို, rupee: ရူပီး, shilling: သျှီလင်,
    Arab: အာရဗီ, Cyrl: ဆီရီလစ်, Deva: ဒေဝနာဂရီ, Latn: လက်တင်,
  }
