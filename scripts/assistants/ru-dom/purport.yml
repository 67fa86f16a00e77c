language: ru
slots:
  room: {values: [[Кухня, кухне], [Спальня, спальне], [Гостиная, гостиной], [Ванная, ванной], [Коридор, коридоре]], closed: true}
  device: {values: [чайник, телевизор, увлажнитель, обогреватель], closed: true}
  level: {type: percentage}
intents:
  light_on:
    examples:
      - включи свет на [кухне](room)
      - включи свет в [спальне](room)
      - зажги свет в [коридоре](room)
  brightness:
    examples:
      - яркость в [гостиной](room) [50 процентов](level)
      - поставь яркость на [30 процентов](level)
      - установи свет в [спальне](room) на [10 процентов](level)
  device_off:
    examples:
      - выключи [телевизор](device)
      - отключи [обогреватель](device)
      - выключи пожалуйста [чайник](device)
  curtains_close:
    examples:
      - закрой шторы
      - закрой шторы в [спальне](room)
      - шторы в [гостиной](room) закрыть
  humidity:
    examples:
      - какая влажность в [ванной](room)
      - влажность в [спальне](room)
      - скажи влажность на [кухне](room)
