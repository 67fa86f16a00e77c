# Model-written, as are the cases beside it and their labels.
language: zh
slots:
  opening: {values: ["天窗", "车库门", "窗帘"], closed: true}
  room: {values: ["阁楼", "浴室", "卧室"], closed: true}
  contact: {values: ["陈静", "刘洋", "周大伟"]}
  film: {values: ["狼和灯笼", "等等我"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "开启{opening}"
      - "把{opening}开启"
  close:
    templates:
      - "关上{opening}"
      - "把{opening}关上"
  heat:
    templates:
      - "给{room}供暖"
  page:
    templates:
      - "呼叫{contact}"
  watch:
    templates:
      - "放映{film}"
  note:
    templates:
      - "记下{note}"
  water:
    templates:
      - "给草坪浇水{time}"
  thermostat:
    templates:
      - "温度设为{degrees}度"
