language: zh
slots:
  room: {values: [客厅, 卧室, 厨房, 书房, [卫生间, 洗手间]], closed: true}
  device: {values: [电视, 加湿器, [风扇, 电风扇], 热水器], closed: true}
  temp: {type: temperature}
intents:
  light_on:
    templates:
      - 打开{room}的灯
    examples:
      - "[书房](room)开灯"
  device_on:
    templates:
      - (打开|开启){device}
  device_off:
    templates:
      - (关闭|关掉){device}
  set_ac:
    examples:
      - 把空调调到[26度](temp)
      - "[卧室](room)空调设为[24度](temp)"
      - 把[客厅](room)的空调调到[22度](temp)
  close_curtain:
    templates:
      - 关上[{room}的]窗帘
  ask_temp:
    templates:
      - "{room}[现在]多少度"
