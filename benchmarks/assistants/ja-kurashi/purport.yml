language: ja
slots:
  room: {values: [[リビング, 居間], 寝室, [キッチン, 台所], 書斎], closed: true}
  station: {values: [月見台, 桜ヶ浜, 北風見, 星川原], closed: true}
  contact: {values: [みのり, 風間さん, 柊太]}
  item: {}
  degrees: {type: temperature}
  length: {type: duration}
intents:
  light_on:
    templates:
      - "{room}の電気をつけて"
  set_temperature:
    templates:
      - エアコンを{degrees}にして
  timer:
    templates:
      - "{length}のタイマーをセットして"
  call:
    templates:
      - "{contact}に電話して"
  add_item:
    templates:
      - 買い物リストに{item}を追加して
  find_train:
    templates:
      - "{station:origin}から{station:dest}までの電車を調べて"
