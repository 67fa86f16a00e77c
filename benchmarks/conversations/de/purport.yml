# Model-written, as are the cases beside it and their labels.
language: de
slots:
  opening: {values: ["Dachfenster", "Garagentor", "Hoftor"], closed: true}
  room: {values: ["Kinderzimmer", "Bad", "Büro"], closed: true}
  contact: {values: ["Ingrid", "Kuno", "Leo Marx", "Leo Ott"]}
  film: {values: ["Wölfe und Laternen", "Warte auf mich"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "öffne das {opening}"
      - "mach das {opening} auf"
  close:
    templates:
      - "schließe das {opening}"
      - "mach das {opening} zu"
  heat:
    templates:
      - "heize das {room}"
  page:
    templates:
      - "benachrichtige {contact}"
  watch:
    templates:
      - "zeige {film}"
  note:
    templates:
      - "notiere {note}"
  water:
    templates:
      - "bewässere den Rasen für {time}"
  thermostat:
    templates:
      - "stelle das Thermostat auf {degrees} [Grad]"
