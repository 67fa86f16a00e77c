language: en
slots:
  place:
    values: [home, work, Fallow Park]
  person:
    values: [Renzo, Maud, Dr Okoro]
  station:
    values: [Coast FM, Radio Nine Hills, Jazz Attic]
  temp: {type: temperature}
  seat:
    values: [driver, passenger]
    closed: true
intents:
  navigate:
    templates: ['navigate to {place}']
  call:
    templates: ['call {person}']
  tune:
    templates: ['tune to {station}']
  climate:
    templates: ['set the temperature to {temp}']
  seat:
    templates: ['heat the {seat} seat']
