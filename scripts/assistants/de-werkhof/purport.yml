language: de
intents:
  hund: {examples: [füttere den Hund]}
  tor: {examples: [öffne das Tor, mach das Tor auf]}
  sauna: {examples: [heize die Sauna]}
  oma: {examples: [ruf meine Oma an]}
  rasen: {examples: [mähe den Rasen]}
  akku: {examples: [lade das Fahrrad]}
  zisterne: {examples: [leere die Zisterne]}
  zeitung: {examples: [lies die Zeitung vor]}
