language: sv
slots:
  rum: {values: [[kök, köket], [sovrum, sovrummet], [hall, hallen], [vardagsrum, vardagsrummet]], closed: true}
  artist: {values: [Tuva Lindhage, Norrskensbandet, Eskil Brodd]}
  vara: {}
  tid: {type: duration}
intents:
  tand:
    examples:
      - tänd ljuset i [hallen](rum)
      - tänd lampan i [köket](rum)
      - tänd belysningen i [sovrummet](rum)
      - sätt på lampan i [vardagsrummet](rum)
      - ljus på i [köket](rum)
  las_dorren:
    examples: [lås dörren, lås ytterdörren, lås om huset, lås dörren åt mig, lås för natten]
  spela:
    examples:
      - spela musik av [Tuva Lindhage](artist)
      - spela [Norrskensbandet](artist)
      - sätt på [Eskil Brodd](artist)
      - spela låtar med [Tuva Lindhage](artist)
      - jag vill höra [Eskil Brodd](artist)
  handla:
    examples:
      - lägg till [mjölk](vara) på inköpslistan
      - skriv [ägg](vara) på inköpslistan
      - lägg till [gul lök](vara) på listan
      - sätt [ost](vara) på handlingslistan
      - lägg [potatis](vara) på inköpslistan
  timer:
    examples:
      - sätt en timer på [tre minuter](tid)
      - timer [15 minuter](tid)
      - ställ timern på [30 sekunder](tid)
      - starta nedräkning på [en timme](tid)
      - sätt timern på [sju minuter](tid)
