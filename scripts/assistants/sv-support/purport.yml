language: sv
slots:
  nummer: {type: number}
  problem: {}
  system: {values: [[mejl, mejlen], [intranät, intranätet], [lönesystem, lönesystemet], vpn], closed: true}
  person: {values: [Tove Almkrantz, Henning, Majken Rydelid]}
intents:
  nytt_arende:
    examples:
      - skapa ett ärende om [trasig skrivare](problem)
      - nytt ärende [skärmen flimrar](problem)
      - felanmäl att [nätet är långsamt](problem)
  status:
    examples:
      - vad är status på ärende [412](nummer)
      - hur går det med ärende [87](nummer)
      - status ärende [1530](nummer)
  stang_arende:
    examples:
      - stäng ärende [55](nummer)
      - avsluta ärende [301](nummer)
      - markera ärende [9](nummer) som löst
  losenord:
    examples:
      - återställ mitt lösenord till [mejlen](system)
      - jag behöver ett nytt lösenord till [intranätet](system)
      - nytt lösenord för [vpn](system)
  koppla:
    examples:
      - koppla mig till [Henning](person)
      - jag vill prata med [Tove Almkrantz](person)
      - ring upp [Majken Rydelid](person)
