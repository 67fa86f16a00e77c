language: de
slots:
  ziel: {}
  kontakt: {values: [Oma, Jonas Weber, Frau Albrecht, Leonie]}
  grad: {type: temperature}
  sitz: {values: [[Fahrersitz, Fahrer], [Beifahrersitz, Beifahrer], Rückbank], closed: true}
  sender: {values: [Deutschlandfunk, Radio Eins, Bayern Drei]}
intents:
  navigieren:
    examples: |
      navigiere nach [Hamburg](ziel)
      fahr mich zum [Hauptbahnhof](ziel)
      route nach [Kassel](ziel)
      bring mich zur [Goethestraße](ziel)
      wie komme ich nach [Ulm](ziel)
  route_beenden:
    examples: |
      navigation beenden
      route abbrechen
      zielführung stoppen
      hör auf zu navigieren
      beende die route
  ankunft:
    examples: |
      wann sind wir da
      wie lange dauert es noch
      ankunftszeit
      wie weit ist es noch
      wann komme ich an
  verkehr:
    examples: |
      gibt es stau
      wie ist der verkehr
      verkehrsmeldungen bitte
      ist die strecke frei
      gibt es baustellen auf der route
  laden:
    examples: |
      finde eine ladesäule
      wo kann ich laden
      nächste ladestation
      such einen schnelllader
      ich muss das auto aufladen
  reichweite:
    examples: |
      wie weit komme ich noch
      wie voll ist der akku
      reichweite anzeigen
      akkustand
      wie viele kilometer schaffe ich noch
  anrufen:
    examples: |
      ruf [Oma](kontakt) an
      [Jonas Weber](kontakt) anrufen
      ich möchte mit [Leonie](kontakt) telefonieren
      wähle die nummer von [Frau Albrecht](kontakt)
      verbinde mich mit [Oma](kontakt)
  temperatur:
    examples: |
      stell die temperatur auf [21 grad](grad)
      klima auf [19 grad](grad)
      mach es [zweiundzwanzig grad](grad) warm
      heizung auf [23 grad](grad)
      ich hätte gern [20 grad](grad)
  sitzheizung:
    examples: |
      sitzheizung an
      schalte die sitzheizung für den [Beifahrer](sitz) ein
      wärme den [Fahrersitz](sitz)
      heiz die [Rückbank](sitz)
      mach die sitzheizung an
  fenster_auf:
    examples: |
      fenster öffnen
      mach das fenster auf
      fenster runter
      öffne die fenster
      lass das fenster herunter
  radio:
    examples: |
      spiel [Deutschlandfunk](sender)
      radio an
      schalte auf [Radio Eins](sender)
      ich will [Bayern Drei](sender) hören
      mach das radio an
  lauter:
    examples: |
      lauter
      mach lauter
      lautstärke erhöhen
      dreh die musik auf
      etwas lauter bitte
