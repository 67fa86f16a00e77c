# Model-written, as are the cases beside it and their labels.
language: en
slots:
  device: {values: ["Ceiling Fan", "Porch Light", "Dishwasher", "Space Heater"], closed: true}
  room: {values: ["kitchen", "hallway", "study", "guest room"], closed: true}
  person: {values: ["Odile", "Tobias", "Hana Reyes", "Hana Whitlock", "Mum and Dad"]}
  title: {values: ["Smoke and Mirrors", "No Wait For Me", "Glass Harbour", "Sorry Again", "Low Tide"]}
  item: {}
  length: {type: duration}
  level: {type: number}
intents:
  turn_on:
    templates:
      - "(turn|switch) on [the] {device}"
      - "(turn|switch) [the] {device} on"
  turn_off:
    templates:
      - "(turn|switch) off [the] {device}"
      - "(turn|switch) [the] {device} off"
  clean:
    templates:
      - "(vacuum|clean) the {room}"
  call:
    templates:
      - "(call|dial) {person}"
  play:
    templates:
      - "play {title}"
  add:
    templates:
      - "add {item} to the grocery list"
      - "put {item} on the grocery list"
  timer:
    templates:
      - "(start|set) a timer for {length}"
  volume:
    templates:
      - "set the volume to {level}"
