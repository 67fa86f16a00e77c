language: ja
slots:
  room: {values: [リビング, 寝室, [キッチン, 台所], 玄関, 書斎], closed: true}
  device: {values: [テレビ, 扇風機, 加湿器, こたつ], closed: true}
  temp: {type: temperature}
intents:
  light_off:
    templates:
      - "{room}の電気を消して"
  device_on:
    templates:
      - "{device}をつけて"
  aircon:
    templates:
      - エアコンを{temp}にして
  curtain_open:
    templates:
      - "[{room}の]カーテンを開けて"
  bath:
    templates:
      - お風呂を沸かして
