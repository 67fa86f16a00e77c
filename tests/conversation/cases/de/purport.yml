# Model-written, as are the cases beside it and their labels.
language: de
slots:
  device: {values: ["Ventilator", "Stehlampe", "Drucker"], closed: true}
  room: {values: ["Küche", "Flur", "Keller"], closed: true}
  person: {values: ["Ottilie", "Torben", "Hanna Reuter", "Hanna Weiß"]}
  title: {values: ["Salz und Sterne", "Nein danke", "Ebbe"]}
  item: {}
  length: {type: duration}
  level: {type: number}
intents:
  turn_on:
    templates:
      - "(schalte|mach) [den|die] {device} (an|ein)"
  turn_off:
    templates:
      - "(schalte|mach) [den|die] {device} aus"
  clean:
    templates:
      - "sauge (die|den) {room}"
  call:
    templates:
      - "ruf {person} an"
  play:
    templates:
      - "spiele {title}"
  add:
    templates:
      - "setze {item} auf die Einkaufsliste"
  timer:
    templates:
      - "stelle einen Timer auf {length}"
  volume:
    templates:
      - "stelle die Lautstärke auf {level}"
