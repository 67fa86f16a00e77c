language: en
slots:
  sport:
    values: [run, ride, swim, walk]
    closed: true
  amount: {type: number}
  length: {type: duration}
  playlist:
    values: [Hill Sprints, Easy Miles]
  food: {}
intents:
  start:
    templates: ['start a {sport}']
  water:
    templates: ['log {amount} glasses of water']
  meal:
    templates: ['log {food} for lunch']
  rest:
    templates: ['rest for {length}']
  music:
    templates: ['play my {playlist} playlist']
