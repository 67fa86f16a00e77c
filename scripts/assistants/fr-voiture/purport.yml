language: fr
slots:
  lieu: {values: [Valcreuse, Saint-Orlain, Port-Mélian]}
  vitre: {values: [conducteur, passager], closed: true}
  station: {values: [Radio Brume, Onde Verte, Azurine], closed: true}
  temp: {type: temperature}
  vitesse: {type: number}
intents:
  naviguer:
    templates:
      - (va à|itinéraire vers) {lieu}
  clim:
    templates:
      - mets la clim à {temp}
  ouvrir_vitre:
    templates:
      - ouvre la vitre {vitre}
  radio:
    templates:
      - mets la station {station}
  regulateur:
    templates:
      - régulateur à {vitesse}
  autonomie:
    templates:
      - quelle est l'autonomie
