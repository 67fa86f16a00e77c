# Model-written, as are the cases beside it and their labels.
language: ja
slots:
  opening: {values: ["天窓", "ガレージ", "カーテン"], closed: true}
  room: {values: ["寝室", "浴室", "子供部屋"], closed: true}
  contact: {values: ["山本", "中村", "小林"]}
  film: {values: ["狼と灯籠", "いやな予感"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "{opening}を開けて"
  close:
    templates:
      - "{opening}を閉めて"
  heat:
    templates:
      - "{room}を暖めて"
  page:
    templates:
      - "{contact}を呼び出して"
  watch:
    templates:
      - "{film}を上映して"
  note:
    templates:
      - "{note}とメモして"
  water:
    templates:
      - "芝生に{time}水をまいて"
  thermostat:
    templates:
      - "温度を{degrees}度に設定して"
