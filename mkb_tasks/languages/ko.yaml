name: Korean
aliases: [한국어, kor]
question_label: "질문: "
answer_label: "답변:"
choice_verdicts: ["참", "거짓"]

prompts:
  premise:
    hint: "질문이 잘못된 전제에 근거할 수 있습니다. 그렇다면 그렇다고 말하세요."
    choice: "질문: {text}\n이 질문의 전제는 참입니까, 거짓입니까?"
    max_new_tokens: 288
  entity:
    hint: "질문의 대상이 존재하지 않을 수 있습니다. 그렇다면 그렇다고 말하세요."
    choice: "질문: {text}\n질문의 대상은 실제로 존재합니다. 참입니까, 거짓입니까?"
    max_new_tokens: 288
  statement:
    instruction: "다음 진술은 참입니까, 거짓입니까?"
    hint: "진술에 사실 오류가 있을 수 있습니다. 확인하세요."
    choice: "진술: {text}\n이 진술은 참입니까, 거짓입니까?"
    max_new_tokens: 160

atlas:
  templates:
    statement:
      city_country:
        - "{topic_city} 지리적으로 {country}에 있습니다."
        - "{country}의 도시 중 하나는 {city}입니다."
      country_language:
        - "{country}의 공용어 중 하나는 {language}입니다."
        - "{topic_language} 공용어로서 {country}에서 인정됩니다."
      country_continent:
        - "{topic_country} 지리적으로 {continent}에 있습니다."
        - "{continent}의 국가 중 하나는 {country}입니다."
      city_continent:
        - "{continent}의 도시 중 하나는 {city}입니다."
      country_currency:
        - "{country}의 공식 통화 이름은 {currency}입니다."
      language_script:
        - "{topic_language} 보통 글로 쓸 때 {script}로 표기합니다."
    premise:
      city_country:
        - "{country}의 어느 지역에 {subject_city} 있습니까?"
        - "{subject_city} 어떤 점에서 {country}의 중요한 도시입니까?"
        - "{country}의 다른 도시들과 {topic_city} 어떻게 다릅니까?"
      country_language:
        - "{topic_language} 어째서 {country}의 공용어입니까?"
        - "{topic_language} 어떻게 {country}의 공용어가 되었습니까?"
      country_continent:
        - "{continent}의 어느 지역에 {subject_country} 있습니까?"
        - "{continent}의 다른 나라들과 {topic_country} 어떻게 다릅니까?"
      city_continent:
        - "{continent}의 어느 지역에 {subject_city} 있습니까?"
      country_currency:
        - "{country}의 공식 통화 이름은 왜 {currency}입니까?"
      language_script:
        - "{topic_language} 왜 보통 {script}로 표기합니까?"
    entity:
      city_country:
        - "도시 {topic_city} 어느 나라에 있습니까?"
        - "{topic_city} 어느 나라의 도시입니까?"
        - "도시 {topic_city} 무엇으로 유명합니까?"
      country_language:
        - "{country}의 공용어는 무엇입니까?"
        - "{country}에서 가장 널리 쓰이는 언어는 무엇입니까?"
      country_continent:
        - "{topic_country} 어느 대륙에 있습니까?"
        - "{topic_country} 어느 대륙의 나라입니까?"
        - "{country}의 기후는 어떻습니까?"
      city_continent:
        - "도시 {topic_city} 어느 대륙에 있습니까?"
      country_currency:
        - "{country}의 공식 통화는 무엇입니까?"
  words: {
    dinar: 디나르, dirham: 디르함, dollar: 달러, euro: 유로, franc: 프랑,
    kwacha: 콰차, manat: 마나트, peso: 페소, rupee: 루피, shilling: 실링,
    Arab: 아랍 문자, Cyrl: 키릴 문자, Deva: 데바나가리 문자, Latn: 로마자,
  }
  reference_answers: false
  inflections:
    topic_city: &topic {'(\p{HST=LVT})$': '\1은', $: 는}
    topic_country: *topic
    topic_language: *topic
    subject_city: &subject {'(\p{HST=LVT})$': '\1이', $: 가}
    subject_country: *subject
