language: en
slots:
  device: {values: [lamp, heater, [fan, ventilator], humidifier], closed: true}
  room: {values: [[lounge, living room], kitchen, study, bedroom], closed: true}
  level: {type: percentage}
  degrees: {type: temperature}
intents:
  device_on:
    templates:
      - turn on the {device} [in the {room}]
  set_brightness:
    templates:
      - dim the {room} [lights] to {level}
  set_temperature:
    templates:
      - set the thermostat to {degrees}
  open_blinds:
    templates:
      - open the blinds in the {room}
