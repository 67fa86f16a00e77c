language: en
slots:
  person:
    values: [Mum, Dario, Fenna Holt, Coach Abel]
  message: {}
  app:
    values: [camera, maps, calendar, photos]
    closed: true
  level: {type: percentage}
  radio:
    values: [bluetooth, wifi]
    closed: true
intents:
  text:
    templates: ['text {person} saying {message}']
  call:
    templates: ['phone {person}']
  open:
    templates: ['open {app}']
  volume:
    templates: ['set the volume to {level}']
  enable:
    templates: ['turn on {radio}']
