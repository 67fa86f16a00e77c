language: en
slots:
  device:
    values: [water pump, fridge, inverter, heater]
    closed: true
  place:
    values: [Heron Lake, Dunnock Bay]
  amount: {type: number}
  what: {}
  album:
    values: [Slow Roads, Ember Songs]
intents:
  'on':
    templates: ['turn on the {device}']
  camp:
    templates: ['find a campsite near {place}']
  spend:
    templates: ['log {amount} euros for {what}']
  album:
    templates: ['play the album {album}']
  battery:
    templates: [check the battery]
