# Model-written, as are the cases beside it and their labels.
language: ja
slots:
  device: {values: ["扇風機", "ヒーター", "加湿器"], closed: true}
  room: {values: ["台所", "廊下", "書斎"], closed: true}
  person: {values: ["田中", "佐藤", "鈴木"]}
  title: {values: ["風と海", "ごめんねの歌", "引き潮"]}
  item: {}
  length: {type: duration}
  level: {type: number}
intents:
  turn_on:
    templates:
      - "{device}をつけて"
  turn_off:
    templates:
      - "{device}を消して"
  clean:
    templates:
      - "{room}を掃除して"
  call:
    templates:
      - "{person}に電話して"
  play:
    templates:
      - "{title}を再生して"
  add:
    templates:
      - "{item}を買い物リストに追加して"
  timer:
    templates:
      - "タイマーを{length}にセットして"
  volume:
    templates:
      - "音量を{level}にして"
