language: en
slots:
  room: {values: [kitchen, [living room, lounge], bedroom, hallway, study, porch], closed: true}
  level: {type: percentage}
  scope: {values: [all], closed: true}
  colour: {values: [red, blue, green, amber, white, purple], closed: true}
intents:
  lights_on:
    templates:
      - turn on the {room} light[s]
      - {text: turn on all the lights, fixed: {scope: all}}
  set_brightness:
    templates: ["set the {room} light[s] to {level}"]
  set_colour:
    templates: ["make the {room} light[s] {colour}"]
