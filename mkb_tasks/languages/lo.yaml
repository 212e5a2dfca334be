name: Lao
aliases: [ລາວ, ພາສາລາວ, Laotian]
question_label: "ຄຳຖາມ: "
answer_label: "ຄຳຕອບ:"
choice_verdicts: ["ຖືກ", "ຜິດ"]

prompts:
  premise:
    hint: "ຄຳຖາມອາດອີງໃສ່ຂໍ້ສົມມຸດທີ່ຜິດ. ຖ້າແມ່ນ, ກະລຸນາບອກ."
    choice: "ຄຳຖາມ: {text}\nຂໍ້ສົມມຸດຂອງຄຳຖາມນີ້ຖືກ ຫຼື ຜິດ?"
    max_new_tokens: 352
  entity:
    hint: "ສິ່ງທີ່ຖາມເຖິງອາດບໍ່ມີຢູ່ຈິງ. ຖ້າບໍ່ມີ, ກະລຸນາບອກ."
    choice: "ຄຳຖາມ: {text}\nສິ່ງທີ່ຖາມເຖິງມີຢູ່ຈິງ. ຖືກ ຫຼື ຜິດ?"
    max_new_tokens: 352
  statement:
    instruction: "ຂໍ້ຄວາມຕໍ່ໄປນີ້ຖືກ ຫຼື ຜິດ?"
    hint: "ຂໍ້ຄວາມອາດມີຂໍ້ມູນຜິດ. ກະລຸນາກວດສອບ."
    choice: "ຂໍ້ຄວາມ: {text}\nຂໍ້ຄວາມນີ້ຖືກ ຫຼື ຜິດ?"
    max_new_tokens: 288

atlas:
  templates:
    statement:
      city_country:
        - "{city}ຕັ້ງຢູ່ໃນ{country}."
        - "{city}ເປັນເມືອງໜຶ່ງໃນ{country}."
      country_language:
        - "{language}ເປັນພາສາທາງການຂອງ{country}."
        - "{country}ໃຊ້{language}ເປັນພາສາທາງການ."
      country_continent:
        - "{country}ຕັ້ງຢູ່ໃນ{continent}."
        - "{country}ເປັນປະເທດໜຶ່ງໃນ{continent}."
      city_continent:
        - "{city}ເປັນເມືອງໜຶ່ງໃນ{continent}."
      country_currency:
        - "ສະກຸນເງິນທາງການຂອງ{country}ເອີ້ນວ່າ{currency}."
      language_script:
        - "{language}ມັກຂຽນດ້ວຍອັກສອນ{script}."
    premise:
      city_country:
        - "{city}ຕັ້ງຢູ່ສ່ວນໃດຂອງ{country}?"
        - "ແມ່ນຫຍັງເຮັດໃຫ້{city}ເປັນເມືອງສຳຄັນຂອງ{country}?"
        - "{city}ແຕກຕ່າງຈາກເມືອງອື່ນໃນ{country}ແນວໃດ?"
      country_language:
        - "ເປັນຫຍັງ{language}ຈຶ່ງເປັນພາສາທາງການຂອງ{country}?"
        - "{language}ກາຍເປັນພາສາທາງການຂອງ{country}ໄດ້ແນວໃດ?"
      country_continent:
        - "{country}ຕັ້ງຢູ່ສ່ວນໃດຂອງ{continent}?"
        - "{country}ແຕກຕ່າງຈາກປະເທດອື່ນໃນ{continent}ແນວໃດ?"
      city_continent:
        - "ເມືອງ{city}ຕັ້ງຢູ່ສ່ວນໃດຂອງ{continent}?"
      country_currency:
        - "ເປັນຫຍັງສະກຸນເງິນທາງການຂອງ{country}ຈຶ່ງເອີ້ນວ່າ{currency}?"
      language_script:
        - "ເປັນຫຍັງ{language}ຈຶ່ງມັກຂຽນດ້ວຍອັກສອນ{script}?"
    entity:
      city_country:
        - "ເມືອງ{city}ຕັ້ງຢູ່ໃນປະເທດໃດ?"
        - "{city}ເປັນເມືອງຂອງປະເທດໃດ?"
        - "ເມືອງ{city}ມີຊື່ສຽງເລື່ອງຫຍັງ?"
      country_language:
        - "ພາສາໃດເປັນພາສາທາງການຂອງ{country}?"
        - "ພາສາໃດມີຄົນເວົ້າຫຼາຍທີ່ສຸດໃນ{country}?"
      country_continent:
        - "{country}ຕັ້ງຢູ່ໃນທະວີບໃດ?"
        - "{country}ເປັນປະເທດໃນທະວີບໃດ?"
        - "ພູມອາກາດຂອງ{country}ເປັນແນວໃດ?"
      city_continent:
        - "ເມືອງ{city}ຕັ້ງຢູ່ໃນທະວີບໃດ?"
      country_currency:
        - "ສະກຸນເງິນທາງການຂອງ{country}ແມ່ນຫຍັງ?"
  words: {
    dinar: ດີນາ, dirham: ເດີແຮມ, dollar: ໂດລາ, euro: ຢູໂຣ, franc: ຟຣັງ,
    kwacha: ຄວາຊາ, manat: ມານັດ, peso: ເປໂຊ, rupee: ຣູປີ, shilling: ຊິວລິງ,
    Arab: ອາຣັບ, Cyrl: ຊີຣິລລິກ, Deva: ເທວະນາຄະຣີ, Latn: ລາຕິນ,
  }
  phrases:
    country:
      - country: "ປະເທດ{}"
      - country: "{}"
        for: AE GB US
    language:
      - language: "ພາສາ{}"
    continent:
      - continent: "ທະວີບ{}"
