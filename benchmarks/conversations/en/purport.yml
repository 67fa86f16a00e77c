# Model-written, as are the cases beside it and their labels.
language: en
slots:
  opening: {values: ["Skylight", "Garage Door", "Side Gate", "Awning"], closed: true}
  room: {values: ["nursery", "attic", "conservatory", "workshop"], closed: true}
  contact: {values: ["Ingrid", "Kwame", "Leo Marsh", "Leo Okafor", "Finch and Sons"]}
  film: {values: ["Wolves and Lanterns", "No Road Home", "Then Came Winter", "Copper Valley", "Actually Yours"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "open [up] the {opening}"
  close:
    templates:
      - "(close|shut) the {opening}"
  heat:
    templates:
      - "(heat|warm up) the {room}"
  page:
    templates:
      - "(page|get hold of) {contact}"
  watch:
    templates:
      - "(stream|watch) {film}"
  note:
    templates:
      - "(note|write) down {note}"
  water:
    templates:
      - "run the sprinklers for {time}"
  thermostat:
    templates:
      - "(set|put) the thermostat (to|at) {degrees} [degrees]"
