# Model-written, as are the cases beside it and their labels.
language: sv
slots:
  opening: {values: ["grinden", "takfönstret", "garaget"], closed: true}
  room: {values: ["vinden", "badrummet", "verkstaden"], closed: true}
  contact: {values: ["Ingrid", "Kjell", "Leo Malm", "Leo Öberg"]}
  film: {values: ["Vargar och lyktor", "Vänta på mig"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "öppna {opening}"
  close:
    templates:
      - "stäng {opening}"
  heat:
    templates:
      - "värm upp {room}"
  page:
    templates:
      - "ring {contact}"
  watch:
    templates:
      - "visa {film}"
  note:
    templates:
      - "anteckna {note}"
  water:
    templates:
      - "vattna gräsmattan i {time}"
  thermostat:
    templates:
      - "ställ termostaten på {degrees} [grader]"
