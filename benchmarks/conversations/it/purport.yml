# Model-written, as are the cases beside it and their labels.
language: it
slots:
  opening: {values: ["cancello", "lucernario", "garage"], closed: true}
  room: {values: ["salotto", "bagno", "solaio"], closed: true}
  contact: {values: ["Ilaria", "Corrado", "Leo Marini", "Leo Orsi"]}
  film: {values: ["Lupi e lanterne", "Aspetta domani"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "apri il {opening}"
  close:
    templates:
      - "chiudi il {opening}"
  heat:
    templates:
      - "riscalda il {room}"
  page:
    templates:
      - "avvisa {contact}"
  watch:
    templates:
      - "riproduci {film}"
  note:
    templates:
      - "annota {note}"
  water:
    templates:
      - "annaffia il prato per {time}"
  thermostat:
    templates:
      - "imposta il termostato a {degrees} [gradi]"
