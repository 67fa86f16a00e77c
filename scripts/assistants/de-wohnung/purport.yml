language: de
slots:
  raum: {values: [Küche, Wohnzimmer, Schlafzimmer, [Bad, Badezimmer], Flur], closed: true}
  geraet: {values: [Kaffeemaschine, Ventilator, Stehlampe, Luftreiniger], closed: true}
  grad: {type: temperature}
intents:
  licht_an:
    templates:
      - (mach|schalte) das Licht (im|in der) {raum} (an|ein)
    examples:
      - Licht an im [Flur](raum)
  geraet_an:
    templates:
      - schalte (den|die) {geraet} ein
  geraet_aus:
    templates:
      - schalte (den|die) {geraet} aus
  heizung_stellen:
    examples:
      - stell die Heizung im [Bad](raum) auf [22 Grad](grad)
      - Heizung in der [Küche](raum) auf [19 Grad](grad)
      - Temperatur im [Wohnzimmer](raum) auf [21 Grad](grad) setzen
  temperatur_fragen:
    templates:
      - wie warm ist es (im|in der) {raum}
