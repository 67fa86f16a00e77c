language: nl
slots:
  item: {}
  duur: {type: duration}
  lijst: {values: [boodschappenlijst, klusjeslijst, verlanglijst], closed: true}
  personen: {type: number}
intents:
  toevoegen:
    templates:
      - zet {item} op de {lijst}
  voorlezen:
    templates:
      - lees de {lijst} voor
      - wat staat er op de {lijst}
  timer:
    templates:
      - zet een timer (voor|van) {duur}
  timer_resterend:
    templates:
      - hoe lang duurt de timer nog
  omrekenen:
    templates:
      - reken het recept om naar {personen} personen
