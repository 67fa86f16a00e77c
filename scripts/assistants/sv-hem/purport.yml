language: sv
slots:
  rum: {values: [[kök, köket], [vardagsrum, vardagsrummet], [sovrum, sovrummet], [hall, hallen], [badrum, badrummet]], closed: true}
  apparat: {values: [[fläkt, fläkten], [kaffebryggare, kaffebryggaren], [motorvärmare, motorvärmaren], [bastu, bastun]], closed: true}
  grader: {type: temperature}
intents:
  tand:
    templates:
      - tänd lampan i {rum}
  starta:
    templates:
      - starta {apparat}
  stang_av:
    templates:
      - stäng av {apparat}
  varme:
    templates:
      - sätt värmen på {grader} [i {rum}]
  las:
    templates:
      - lås ytterdörren
