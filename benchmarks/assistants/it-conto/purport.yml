language: it
slots:
  conto: {values: [corrente, [risparmio, risparmi], vacanze], closed: true}
  persona: {values: [Ottavia, Nello Bardesi, zia Fiorenza]}
  importo: {type: number}
  articolo: {}
intents:
  giroconto:
    templates:
      - sposta {importo} euro dal conto {conto:origine} al conto {conto:destinazione}
  pagare:
    templates:
      - (invia|manda) {importo} euro a {persona}
  saldo:
    templates:
      - qual è il saldo del conto {conto}
  blocca_carta:
    templates:
      - blocca la [mia] carta
  aggiungi_spesa:
    templates:
      - aggiungi {articolo} alla lista della spesa
