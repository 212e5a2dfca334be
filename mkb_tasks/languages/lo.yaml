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
  phrases:
    country:
      - country: "ປະເທດ{}"
      - country: "{}"
        for: AE GB US
    language:
      - language: "ພາສາ{}"
    continent:
      - continent: "ທະວີບ{}"
  syllables: {
    ba: ບາ, ban: ບັນ, bar: ບາ, bel: ເບລ, bu: ບູ, burg: ເບີກ, da: ດາ, di: ດີ,
    do: ໂດ, dor: ດໍ, dun: ດຸນ, fa: ຟາ, fen: ເຟນ, ga: ກາ, gol: ໂກລ, grad: ກຣາດ,
    gu: ກູ, ha: ຮາ, hel: ເຮລ, ka: ຄາ, kent: ເຄນ, kin: ຄິນ, ko: ໂຄ, kur: ຄູ,
    la: ລາ, li: ລີ, lia: ເລຍ, lo: ໂລ, lum: ລຸມ, ma: ມາ, me: ເມ, mir: ມີ,
    mon: ມອນ, na: ນາ, ne: ເນ, nia: ເນຍ, nor: ນໍ, pa: ປາ, pel: ເປລ, po: ໂປ,
    ra: ຣາ, ren: ເຣນ, ri: ຣີ, ria: ເຣຍ, ro: ໂຣ, sa: ຊາ, sen: ເຊນ, sul: ຊຸລ,
    ta: ຕາ, tam: ຕຳ, te: ເຕ, ton: ຕັນ, tor: ຕໍ, tu: ຕູ, va: ວາ, vel: ເວລ,
    via: ເວຍ, vin: ວິນ, za: ຊາ, zu: ຊູ,
  }
