# Model-written, as are the cases beside it and their labels.
language: pt
slots:
  opening: {values: ["portão", "toldo", "postigo"], closed: true}
  room: {values: ["sótão", "quarto", "escritório"], closed: true}
  contact: {values: ["Inês", "Caio", "Leo Matos", "Leo Paiva"]}
  film: {values: ["Lobos e lanternas", "Não há caminho"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "(abre|abra) o {opening}"
  close:
    templates:
      - "(fecha|feche) o {opening}"
  heat:
    templates:
      - "aqueça o {room}"
  page:
    templates:
      - "avise [o|a] {contact}"
  watch:
    templates:
      - "reproduza {film}"
  note:
    templates:
      - "anote {note}"
  water:
    templates:
      - "regue o jardim por {time}"
  thermostat:
    templates:
      - "coloque o termostato em {degrees} [graus]"
