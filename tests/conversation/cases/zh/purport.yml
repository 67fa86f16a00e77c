# Model-written, as are the cases beside it and their labels.
language: zh
slots:
  device: {values: ["风扇", "台灯", "加湿器"], closed: true}
  room: {values: ["厨房", "走廊", "书房"], closed: true}
  person: {values: ["王芳", "李明", "赵小兰"]}
  title: {values: ["风和海", "对不起朋友", "退潮"]}
  item: {}
  length: {type: duration}
  level: {type: number}
intents:
  turn_on:
    templates:
      - "打开{device}"
      - "把{device}打开"
  turn_off:
    templates:
      - "关掉{device}"
      - "把{device}关掉"
  clean:
    templates:
      - "打扫{room}"
  call:
    templates:
      - "给{person}打电话"
  play:
    templates:
      - "播放{title}"
  add:
    templates:
      - "把{item}加到购物清单"
  timer:
    templates:
      - "倒计时{length}"
  volume:
    templates:
      - "把音量调到{level}"
