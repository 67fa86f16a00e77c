# Model-written, as are the cases beside it and their labels.
language: es
slots:
  opening: {values: ["portón", "toldo", "garaje"], closed: true}
  room: {values: ["desván", "salón", "baño"], closed: true}
  contact: {values: ["Inés", "Gonzalo", "Leo Marín", "Leo Ortega"]}
  film: {values: ["Lobos y faroles", "No hay camino"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "abre el {opening}"
  close:
    templates:
      - "cierra el {opening}"
  heat:
    templates:
      - "calienta el {room}"
  page:
    templates:
      - "avisa a {contact}"
  watch:
    templates:
      - "reproduce {film}"
  note:
    templates:
      - "anota {note}"
  water:
    templates:
      - "riega el césped durante {time}"
  thermostat:
    templates:
      - "pon el termostato a {degrees} [grados]"
