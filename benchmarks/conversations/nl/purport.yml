# Model-written, as are the cases beside it and their labels.
language: nl
slots:
  opening: {values: ["dakraam", "hek", "zonnescherm"], closed: true}
  room: {values: ["zolder", "badkamer", "serre"], closed: true}
  contact: {values: ["Ingrid", "Koen", "Leo Maas", "Leo Otten"]}
  film: {values: ["Wolven en lantaarns", "Wacht op mij"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "open het {opening}"
      - "doe het {opening} open"
  close:
    templates:
      - "sluit het {opening}"
      - "doe het {opening} dicht"
  heat:
    templates:
      - "verwarm de {room}"
  page:
    templates:
      - "bel {contact}"
  watch:
    templates:
      - "toon {film}"
  note:
    templates:
      - "noteer {note}"
  water:
    templates:
      - "sproei de tuin {time}"
  thermostat:
    templates:
      - "zet de thermostaat op {degrees} [graden]"
