# Model-written, as are the cases beside it and their labels.
language: ru
slots:
  opening: {values: ["гараж", "люк", "окно"], closed: true}
  room: {values: ["чердак", "кабинет", "подвал"], closed: true}
  contact: {values: ["Ирина", "Кирилл", "Олег Морозов", "Олег Соколов"]}
  film: {values: ["Волки и фонари", "Нет пути назад"]}
  note: {}
  time: {type: duration}
  degrees: {type: number}
intents:
  open:
    templates:
      - "открой {opening}"
  close:
    templates:
      - "закрой {opening}"
  heat:
    templates:
      - "прогрей {room}"
  page:
    templates:
      - "вызови {contact}"
  watch:
    templates:
      - "покажи {film}"
  note:
    templates:
      - "запиши {note}"
  water:
    templates:
      - "поливай газон {time}"
  thermostat:
    templates:
      - "поставь термостат на {degrees} [градусов|градуса]"
