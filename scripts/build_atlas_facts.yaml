# The subjects of atlas and what is true of them. build_atlas_facts.py checks each fact against CLDR, and
# couples the subjects. docs/atlas.md gives the rules of selection.

# Cities go by the last part of their time zone's id.
city:
  easy: >-
    Addis_Ababa Adelaide Amsterdam Athens Auckland Baghdad Bangkok Beirut Belgrade Berlin Bogota Brisbane Brussels
    Bucharest Budapest Buenos_Aires Cancun Caracas Casablanca Chicago Colombo Copenhagen Damascus Darwin Denver
    Detroit Dhaka Dubai Dublin Helsinki Hobart Honolulu Indianapolis Istanbul Jakarta Johannesburg Kabul Kaliningrad
    Karachi Kathmandu Kolkata Kuala_Lumpur Kyiv Lagos Lima Lisbon London Los_Angeles Madrid Manila Melbourne
    Mogadishu Monterrey Montevideo Moscow Nairobi New_York Oslo Paris Perth Phnom_Penh Phoenix Prague Pyongyang
    Reykjavik Riyadh Rome Santiago Sao_Paulo Seoul Shanghai Stockholm Sydney Tehran Tijuana Tokyo Toronto Tripoli
    Vancouver Vienna Vladivostok Warsaw Zagreb Zurich
  hard: >-
    Abidjan Accra Aden Almaty Amman Anadyr Anchorage Antananarivo Aqtau Aqtobe Araguaina Ashgabat Asmara Astrakhan
    Asuncion Atyrau Baku Bamako Banjul Barnaul Belem Bishkek Blantyre Boa_Vista Boise Bratislava
    Broken_Hill Bujumbura Cambridge_Bay Campo_Grande Catamarca Chihuahua Chisinau Chita Ciudad_Juarez Conakry Cuiaba
    Dakar Dar_es_Salaam Dawson_Creek Douala Dushanbe Edmonton Eirunepe Fort_Nelson Fortaleza Freetown Gaborone
    Glace_Bay Guayaquil Halifax Harare Hermosillo Hovd Inuvik Iqaluit Irkutsk Jayapura Juba Jujuy Juneau Kampala
    Khandyga Khartoum Kigali Kirov Krasnoyarsk Kuching La_Paz Libreville Ljubljana Lome Louisville Luanda Lusaka
    Maceio Magadan Makassar Malabo Managua Manaus Maputo Maseru Matamoros Mazatlan Mbabane Mendoza Menominee Merida
    Metlakatla Minsk Moncton Monrovia Muscat Ndjamena Niamey Nouakchott Novokuznetsk Novosibirsk Ojinaga Omsk
    Ouagadougou Paramaribo Podgorica Pontianak Port-au-Prince Porto-Novo Porto_Velho Punta_Arenas Qostanay Qyzylorda
    Rankin_Inlet Recife Regina Riga Rio_Branco Rio_Gallegos Salta Samara Samarkand Santarem Saratov Sitka Skopje
    Sofia Srednekolymsk Swift_Current Tallinn Tashkent Tbilisi Tegucigalpa Thimphu Tirane Tomsk Tucuman Ulaanbaatar
    Ulyanovsk Urumqi Ushuaia Ust-Nera Vaduz Vientiane Vilnius Volgograd Windhoek Winnipeg Yakutat Yakutsk
    Yekaterinburg Yerevan
country:
  easy: >-
    AE AF AR AT AU BD BE BG BO BR CA CH CL CN CO CR CU CZ DE DK DZ EC EG ES ET FI FR GB GH GR HR HU ID IE IL IN IQ
    IR IS IT JM JP KE KH KP KR KZ LB LK MA MG MN MX MY NG NL NO NP NZ PA PE PH PK PL PT RO RS RU SA SE SG SY TH TR
    TZ UA US UY VE VN ZA
  hard: >-
    AD AL AM AO AZ BB BF BH BI BJ BN BT BW BY BZ CI CM CV CY DJ EE ER GA GE GM GN GQ GT GW GY HN HT JO KG KW LA LI
    LR LS LT LU LV LY MC MD ME MK ML MR MT MU MW MZ NA NE NI OM PY QA RW SD SI SK SL SM SN SO SR SS SV SZ TD TG TJ
    TM TN UG UZ YE ZM ZW
language:
  easy: be bg ca cs da de en es fa fi fr ga hi hr hu id is it mr ne nl pl ps pt ro ru sk sv sw tr uk ur vi
  hard: >-
    ab ady av awa ba ce ckb cv doi et fo inh kbd kha krc kum kv ky lb lez lt lus lv mag mai mdf mk mt myv new os
    sah se sl smn sms sq tg tt tyv udm ug

# Africa, Asia, Europe and South America. A country's cities are on its continent.
continent:
  "002": >-
    AO BF BI BJ BW CI CM CV DJ DZ ER ET GA GH GM GN GQ GW KE LR LS LY MA MG ML MR MW MZ NA NE NG RW SD SL SN SO SS SZ
    TD TG TN TZ UG ZA ZM ZW
  "142": AE AF BD BH BN BT CN IN IQ IR JO JP KG KH KP KR KW LA LB LK MN MY NP OM PH PK QA SA SG SY TH TJ TM UZ VN YE
  "150": >-
    AD AL AT BE BG BY CH CZ DE DK EE ES FI FR GB GR HR HU IE IT LI LT LU LV MC MD ME MK NL NO PL PT RO RS SE SI SK SM
    UA
  "005": AR BO BR CL CO EC GY PE PY SR UY VE
# These have land on another continent, or its name in theirs, so only their cities are used.
no_continent: CL ES FR GB NL PT YE ZA

official_language:
  ar: AE BH DZ EG IQ JO KW LB LY MA MR OM QA SY TN YE
  ca: AD
  de: AT CH LI
  dz: BT
  el: CY
  en: BB BW BZ GH GM GY IE JM LR LS MT MW NA NG PH SG SL SS SZ UG ZA ZM ZW
  es: BO CO CR CU EC GQ GT HN NI PA PE PY SV VE
  fa: IR
  fr: BE BI BJ CA CI CM DJ GA GN HT LU MC MG RW SN TD TG
  he: IL
  it: SM
  km: KH
  ms: BN
  nl: SR
  ps: AF
  pt: AO BR CV GW MZ
  ro: MD
  ru: BY KG
  si: LK
  sw: KE TZ
  ur: PK

# Units alone, as CLDR's full names ("Kenyan Shilling") give the country away.
currency:
  dinar: BH DZ IQ JO KW LY RS TN
  dirham: AE MA
  dollar: AU BB BN BZ CA GY JM LR NZ SG SR US
  euro: AD AT BE CY DE EE ES FI FR GR HR IE IT LT LU LV MC MT NL PT SI SK SM
  franc: BF BI BJ CH CI CM DJ GA GN GQ GW LI ML NE RW SN TD TG
  kwacha: MW ZM
  manat: AZ TM
  peso: AR CL CO MX PH UY
  rupee: IN LK MU NP PK
  shilling: KE TZ UG

script:
  Arab: ckb fa ps ug ur
  Cyrl: ab ady av ba be bg ce cv inh kbd krc kum kv ky lez mdf mk myv os ru sah tg tt tyv udm uk
  Deva: awa doi hi mag mai mr ne new
  Latn: ca cs da de en es et fi fo fr ga hr hu id is it kha lb lt lus lv mt nl pl pt ro se sk sl smn sms sq sv sw tr vi

# False in CLDR, but arguable: a claim on the territory, a past or planned status, or wide use. By subject, or by
# true object: in Chinese the euro is a kind of dollar.
never_false:
  euro: dollar
  Kyiv: RU
  Minsk: RU
  Tbilisi: RU
  Yerevan: AZ
  Baku: AM
  Pyongyang: KR
  Seoul: KP
  Juba: SD
  Ulaanbaatar: CN
  Hovd: CN
  AR: dollar
  BI: sw
  BN: en
  CH: euro
  CO: en
  DJ: en
  GA: en
  GH: fr
  GR: "142"
  GW: fr
  HN: en
  IT: "002"
  LI: euro
  MG: en
  MR: fr
  NG: fr
  NI: en
  PK: ar
  RS: euro
  SN: ar
  SS: ar sw
  TG: en
  tg: Arab
  ug: Cyrl Latn
  ky: Arab
  ckb: Latn
  tt: Latn
  doi: Arab
  hi: Arab Latn
  ur: Deva Latn

# No invented name is made from these, as their names are plural, or in some language hold their country.
no_blend: NL PH America/Santiago

# Objects that have several usual names, so that one reference answer would miss right responses.
no_reference_answer: AE CI CV CZ GB KP KR MK NL SZ TR US fa ca dz ps si km 005
