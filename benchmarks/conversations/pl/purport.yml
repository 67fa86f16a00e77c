# Model-written, as are the cases beside it and their labels.
language: pl
slots:
  opening: {values: ["garaż", "świetlik", "okno"], closed: true}
  room: {values: ["strych", "warsztat", "pokój"], closed: true}
  contact: {values: ["Irena", "Konrad", "Leon Mazur", "Leon Sowa"]}
  film: {values: ["Wilki i latarnie", "Nie ma drogi"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "otwórz {opening}"
  close:
    templates:
      - "zamknij {opening}"
  heat:
    templates:
      - "ogrzej {room}"
  page:
    templates:
      - "powiadom {contact}"
  watch:
    templates:
      - "wyświetl {film}"
  note:
    templates:
      - "zanotuj {note}"
  water:
    templates:
      - "podlewaj trawnik przez {time}"
  thermostat:
    templates:
      - "nastaw termostat na {degrees} [stopni|stopnie]"
