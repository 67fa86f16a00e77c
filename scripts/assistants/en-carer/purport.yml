language: en
slots:
  person:
    values: [Rosalind, my son, Nurse Tamm]
  pill:
    values: [heart pill, vitamin, insulin]
    closed: true
  time: {type: time}
  channel: {type: number}
  room:
    values: [bedroom, hall, bathroom]
    closed: true
intents:
  call:
    templates: ['ring {person}']
  remind:
    templates: ['remind me to take my {pill} at {time}']
  channel:
    templates: ['put on channel {channel}']
  light:
    templates: ['switch on the {room} light']
  clock:
    templates: [what time is it]
