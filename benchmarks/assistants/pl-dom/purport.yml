language: pl
slots:
  pokoj: {values: [[kuchnia, kuchni], [salon, salonie], [sypialnia, sypialni], [łazienka, łazience]], closed: true}
  kontakt: {values: [[Bogna, Bogny, Bognę], [Witek, Witka], [ciocia Jadzia, cioci Jadzi]]}
  czas: {type: duration}
  glosnosc: {type: number}
intents:
  wlacz_swiatlo:
    templates:
      - włącz światło w {pokoj}
  zamknij_rolety:
    templates:
      - zamknij rolety w {pokoj}
  zadzwon:
    templates:
      - zadzwoń do {kontakt}
  minutnik:
    templates:
      - ustaw minutnik na {czas}
  ustaw_glosnosc:
    templates:
      - ustaw głośność na {glosnosc}
