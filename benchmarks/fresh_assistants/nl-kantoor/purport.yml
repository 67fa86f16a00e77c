language: nl
slots:
  zaal: {values: [Rembrandt, Vermeer, Mondriaan, Escher], closed: true}
  collega: {values: [Sanne, Pieter de Wit, Fatima, Joost]}
  tijd: {type: time}
  dag: {type: date}
  aantal: {type: number}
  taak: {}
intents:
  zaal_boeken:
    examples: |
      boek zaal [Vermeer](zaal) om [10 uur](tijd)
      reserveer een vergaderzaal
      ik wil [Rembrandt](zaal) voor [morgen](dag)
      zet [Escher](zaal) op mijn naam
      reserveer [Mondriaan](zaal) op [vrijdag](dag)
  zaal_vrij:
    examples: |
      is [Vermeer](zaal) vrij
      welke zalen zijn beschikbaar
      is er om [14 uur](tijd) een zaal vrij
      zit er iemand in [Escher](zaal)
      is [Rembrandt](zaal) bezet
  agenda:
    examples: |
      wat staat er [vandaag](dag) in mijn agenda
      mijn volgende afspraak
      welke vergaderingen heb ik [morgen](dag)
      toon mijn agenda
      heb ik [maandag](dag) afspraken
  bellen:
    examples: |
      bel [Sanne](collega)
      ik wil [Joost](collega) spreken
      verbind me door met [Fatima](collega)
      [Pieter de Wit](collega) bellen
      start een gesprek met [Sanne](collega)
  waar_is:
    examples: |
      waar zit [Fatima](collega)
      is [Joost](collega) op kantoor
      waar kan ik [Sanne](collega) vinden
      werkt [Pieter de Wit](collega) thuis
      is [Fatima](collega) aanwezig
  ziek_melden:
    examples: |
      ik ben ziek
      meld me ziek
      ik heb griep en blijf thuis
      ziekmelding doorgeven
      ik voel me niet goed en kom niet
  verlof:
    examples: |
      ik wil [vrijdag](dag) vrij
      vraag verlof aan
      neem [morgen](dag) een vrije dag
      vakantie aanvragen
      boek verlof voor [dinsdag](dag)
  uren:
    examples: |
      schrijf [8](aantal) uur
      registreer [zes](aantal) uur voor [gisteren](dag)
      ik heb [4](aantal) uur gewerkt
      boek [7](aantal) uur op [maandag](dag)
      noteer [drie](aantal) gewerkte uren
  taak:
    examples: |
      herinner me aan [de offerte](taak)
      zet [facturen sturen](taak) op mijn takenlijst
      nieuwe taak [verslag schrijven](taak)
      voeg [klant terugbellen](taak) toe aan mijn taken
      maak een taak [planning bijwerken](taak)
  storing:
    examples: |
      de printer doet het niet
      mijn laptop is kapot
      het internet ligt eruit
      ik wil een storing melden
      het scherm werkt niet
  lunch:
    examples: |
      wat is er als lunch
      menu van de kantine
      wat eten we [vandaag](dag)
      welke soep is er
      wat serveert de kantine [morgen](dag)
  bezoek:
    examples: |
      ik verwacht bezoek om [11 uur](tijd)
      meld een bezoeker aan
      er komt [morgen](dag) een gast
      registreer mijn bezoek bij de receptie
      ik krijg een klant op bezoek
