language: ru
slots:
  place: {values: [[Склад, склада], [Мастерская, мастерскую, мастерской], [Лаборатория, лабораторию, лаборатории], [Офис, офиса]], closed: true}
  thing: {values: [[отвёртка, отвёртку], паяльник, [коробка, коробку], мультиметр], closed: true}
  n: {type: number}
  phrase: {}
intents:
  go:
    templates:
      - езжай (в|на) {place}
  fetch:
    templates:
      - принеси {thing}
  carry:
    templates:
      - отвези {thing} (из|со) {place:origin} (в|на) {place:dest}
  speed:
    templates:
      - скорость {n}
  say:
    templates:
      - произнеси {phrase}
  charge:
    templates:
      - встань на зарядку
