language: pl
slots:
  pokoj: {values: [[Kuchnia, kuchni], [Salon, salonie], [Sypialnia, sypialni], [Łazienka, łazience], [Przedpokój, przedpokoju]], closed: true}
  urzadzenie: {values: [czajnik, wentylator, telewizor, [pralka, pralkę]], closed: true}
  temp: {type: temperature}
intents:
  zgas_swiatlo:
    templates:
      - zgaś światło w {pokoj}
  wlacz:
    templates:
      - włącz {urzadzenie}
  temperatura:
    templates:
      - ustaw {temp} w {pokoj}
  opusc_rolety:
    templates:
      - opuść rolety [w {pokoj}]
