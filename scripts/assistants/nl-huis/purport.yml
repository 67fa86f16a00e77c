language: nl
slots:
  kamer: {values: [woonkamer, keuken, slaapkamer, gang, zolder], closed: true}
  apparaat: {values: [ventilator, waterkoker, [tv, televisie], vaatwasser], closed: true}
  stand: {type: percentage}
intents:
  licht_uit:
    templates:
      - doe het licht in de {kamer} uit
  dimmen:
    templates:
      - zet het licht in de {kamer} op {stand}
  apparaat_aan:
    templates:
      - zet de {apparaat} aan
  gordijnen_dicht:
    templates:
      - sluit de gordijnen [in de {kamer}]
