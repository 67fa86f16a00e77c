language: de
slots:
  artist: {values: [Mira Sandtal, Die Kieselkinder, Jonte Falk, Nachtfähre]}
  song: {values: [Papiermond im Mai, Kalter Kakao, Sieben Laternen]}
  laut: {type: percentage}
  box: {values: [Werkstatt, Terrasse, Büro], closed: true}
intents:
  play_artist:
    examples:
      - spiel Musik von [Mira Sandtal](artist)
      - spiel etwas von [Jonte Falk](artist)
      - ich will [Nachtfähre](artist) hören
  play_song:
    examples:
      - spiel das Lied [Kalter Kakao](song)
      - spiel den Song [Sieben Laternen](song) von [Jonte Falk](artist)
      - ich möchte das Lied [Papiermond im Mai](song) hören
  volume:
    examples:
      - Lautstärke auf [30 Prozent](laut)
      - stell die Lautstärke auf [60 Prozent](laut)
      - setze die Lautstärke auf [10 Prozent](laut)
  next:
    examples: [nächstes Lied, nächster Titel, Lied überspringen]
  pause:
    examples: [Pause, Musik anhalten, stopp die Musik]
  move:
    examples:
      - leg die Musik auf die Box [Terrasse](box)
      - wechsle zur Box [Büro](box)
      - Wiedergabe auf Box [Werkstatt](box)
