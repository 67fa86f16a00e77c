language: pl
slots:
  kanal: {values: [[Wicher Sport], [Bajkolandia, Bajkolandię], [Kino Perła], [Fakt Północ]], closed: true}
  tytul: {values: [Ostatni prom, Sąsiedzi z Lipowej, Zimne jezioro]}
  poziom: {type: number}
  czas: {type: duration}
intents:
  zmien_kanal:
    templates:
      - przełącz na [kanał] {kanal}
    examples:
      - włącz kanał [Kino Perła](kanal)
  odtworz:
    examples:
      - odtwórz film [Ostatni prom](tytul)
      - puść serial [Sąsiedzi z Lipowej](tytul)
      - chcę obejrzeć film [Zimne jezioro](tytul)
  glosnosc:
    templates:
      - "[ustaw] głośność na {poziom}"
  przewin:
    templates:
      - przewiń do przodu o {czas}
  napisy:
    examples: [włącz napisy, pokaż napisy, chcę napisy]
  co_leci:
    templates:
      - co [teraz] leci na [kanale] {kanal}
