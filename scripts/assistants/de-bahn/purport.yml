language: de
slots:
  stadt: {values: [Elmstedt, Bad Korlau, Nordwiek, Tannrode, Oberfelsach, Lindmar], closed: true}
  zug: {type: number}
  anzahl: {type: number}
intents:
  verbindung:
    templates:
      - Verbindung von {stadt:origin} nach {stadt:dest}
  ticket_kaufen:
    templates:
      - kaufe ein Ticket nach {stadt:dest}
  verspaetung:
    templates:
      - hat Zug {zug} Verspätung
  platz_reservieren:
    templates:
      - reserviere {anzahl} Plätze
