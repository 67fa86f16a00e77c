language: en
slots:
  child:
    values: [Pia, Oskar, Juniper]
    closed: true
  chore: {}
  amount: {type: number}
  message: {}
  device:
    values: [tablet, console, laptop]
    closed: true
  length: {type: duration}
intents:
  chore:
    templates: ['assign {chore} to {child}']
  allowance:
    templates: ['give {child} {amount} pounds']
  announce:
    templates: ['announce that {message}']
  pause:
    templates: ['pause the {device} for {length}']
  locate:
    templates: ['where is {child}']
