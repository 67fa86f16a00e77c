language: it
slots:
  stanza: {values: [cucina, soggiorno, camera, bagno, studio], closed: true}
  dispositivo: {values: [ventilatore, lavatrice, [televisore, tv], forno], closed: true}
  gradi: {type: temperature}
rules:
  in: (in|nel|nello|del|della|dello)
intents:
  accendi_luce:
    templates:
      - accendi (la luce|le luci) <in> {stanza}
  spegni_luce:
    templates:
      - spegni (la luce|le luci) <in> {stanza}
  avvia:
    examples:
      - accendi il [ventilatore](dispositivo)
      - avvia la [lavatrice](dispositivo)
      - accendi il [forno](dispositivo) per favore
  stato:
    examples:
      - il [forno](dispositivo) è acceso
      - è accesa la [lavatrice](dispositivo)
      - qual è lo stato del [televisore](dispositivo)
  termostato:
    templates:
      - (imposta|metti) il termostato a {gradi}
  abbassa_tapparelle:
    templates:
      - abbassa le tapparelle <in> {stanza}
