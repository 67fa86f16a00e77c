# Model-written, as are the cases beside it and their labels.
language: fr
slots:
  opening: {values: ["portail", "volet", "garage"], closed: true}
  room: {values: ["grenier", "salon", "sous-sol"], closed: true}
  contact: {values: ["Inès", "Gaspard", "Léo Marchand", "Léo Perrin"]}
  film: {values: ["Loups et Lanternes", "Pardon madame"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "ouvre le {opening}"
  close:
    templates:
      - "ferme le {opening}"
  heat:
    templates:
      - "chauffe le {room}"
  page:
    templates:
      - "préviens {contact}"
  watch:
    templates:
      - "diffuse {film}"
  note:
    templates:
      - "note {note}"
  water:
    templates:
      - "arrose la pelouse pendant {time}"
  thermostat:
    templates:
      - "mets le thermostat à {degrees} [degrés]"
