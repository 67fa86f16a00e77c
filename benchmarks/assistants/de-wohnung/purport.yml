language: de
slots:
  geraet: {values: [Licht, Ventilator, [Radio, Küchenradio], Stehlampe], closed: true}
  raum: {values: [Küche, Wohnzimmer, [Bad, Badezimmer], Büro], closed: true}
  grad: {type: temperature}
  dauer: {type: duration}
intents:
  einschalten:
    templates:
      - schalte (das|den|die) {geraet} [(im|in der) {raum}] ein
  heizung:
    templates:
      - stelle die Heizung (im|in der) {raum} auf {grad}
  rollladen_auf:
    templates:
      - öffne den Rollladen (im|in der) {raum}
  timer:
    templates:
      - stelle einen Timer auf {dauer}
