# Model-written, as are the cases beside it and their labels.
language: pl
slots:
  device: {values: ["wentylator", "grzejnik", "czajnik"], closed: true}
  room: {values: ["salon", "korytarz", "gabinet"], closed: true}
  person: {values: ["Otylia", "Tomasz", "Hanna Rak", "Hanna Wilk"]}
  title: {values: ["Sól i popiół", "Nie czekaj", "Odpływ"]}
  item: {}
  length: {type: duration}
  level: {type: number}
intents:
  turn_on:
    templates:
      - "włącz {device}"
  turn_off:
    templates:
      - "wyłącz {device}"
  clean:
    templates:
      - "odkurz {room}"
  call:
    templates:
      - "zadzwoń do {person}"
  play:
    templates:
      - "zagraj {title}"
  add:
    templates:
      - "dodaj {item} do listy zakupów"
  timer:
    templates:
      - "ustaw minutnik na {length}"
  volume:
    templates:
      - "ustaw głośność na {level}"
