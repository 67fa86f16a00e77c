language: nl
slots:
  product: {}
  contact: {values: [Marijke, Opa Teun, Sjoerd Valkema]}
  kamer: {values: [keuken, [woonkamer, huiskamer], slaapkamer], closed: true}
  duur: {type: duration}
intents:
  toevoegen:
    examples:
      - zet [melk](product) op de boodschappenlijst
      - voeg [kaas](product) toe aan de boodschappenlijst
      - zet [bruin brood](product) op mijn lijstje
      - schrijf [appels](product) op de lijst
      - voeg [koffie](product) toe aan mijn lijst
  bellen:
    examples:
      - bel [Marijke](contact)
      - bel [Opa Teun](contact) op
      - ik wil [Sjoerd Valkema](contact) bellen
      - bel even met [Marijke](contact)
      - kun je [Opa Teun](contact) bellen
  licht_aan:
    examples:
      - doe het licht in de [keuken](kamer) aan
      - zet de lampen in de [woonkamer](kamer) aan
      - licht aan in de [slaapkamer](kamer)
      - doe de lamp aan in de [huiskamer](kamer)
      - zet het licht aan in de [keuken](kamer)
  timer:
    examples:
      - zet een timer voor [tien minuten](duur)
      - start een timer van [5 minuten](duur)
      - timer [30 seconden](duur)
      - zet de timer op [twee uur](duur)
      - stel een timer in voor [20 minuten](duur)
