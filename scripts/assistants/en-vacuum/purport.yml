language: en
slots:
  room: {values: [kitchen, hall, dining room, bedroom, playroom, bathroom], closed: true}
  power: {values: [quiet, normal, [turbo, max]], closed: true}
  area: {values: [everywhere], closed: true}
intents:
  vacuum:
    templates:
      - (vacuum|clean) the {room}
      - {text: clean the whole house, fixed: {area: everywhere}}
  dock:
    templates: ["go back to [the|your] dock"]
  set_suction:
    templates: ["set suction to {power}"]
  battery:
    templates: ["what's your battery level"]
