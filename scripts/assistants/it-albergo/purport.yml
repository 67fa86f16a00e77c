language: it
slots:
  articolo: {values: [[asciugamani, asciugamano], [cuscini, cuscino], [coperte, coperta], [accappatoi, accappatoio]], closed: true}
  quanti: {type: number}
  servizio: {values: [piscina, palestra, ristorante, sauna], closed: true}
  luogo: {values: [Borgo Selvino, Porto Lamera, Villa Ardesi]}
intents:
  porta:
    templates:
      - portami {quanti} {articolo}
  pulizia:
    templates:
      - pulisci la camera
  orari:
    templates:
      - a che ora apre (la|il) {servizio}
  taxi:
    templates:
      - chiama un taxi per {luogo}
  conto:
    templates:
      - prepara il conto
