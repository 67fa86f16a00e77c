language: en
slots:
  room:
    values: [kitchen, bedroom, living room]
    closed: true
  item: {}
  person:
    values: [Thea, Bastian, Mr Lund]
  length: {type: duration}
  artist:
    values: [Coral Vance, Hollow Pines]
  day: {type: date}
  task: {}
intents:
  'off':
    examples: ['turn off the [kitchen](room) light', '[bedroom](room) lights off']
    templates: ['(turn|switch) off the lights in the {room}']
  buy:
    examples: ['add [milk](item) to the shopping list', 'put [soap](item) on the list', 'we need to buy [tea](item)']
  call:
    examples: ['call [Thea](person)', 'phone [Mr Lund](person)']
    templates: ['give {person} a call']
  timer:
    examples: ['set a timer for [five minutes](length)', '[ten minute](length) timer']
    templates: ['start a timer for {length}']
  cancel_timer:
    examples: [cancel the timer, stop the timer, delete my timer]
  music:
    examples: ['play [Coral Vance](artist)', 'play something by [Hollow Pines](artist)', 'put on some [Coral Vance](artist)']
  remind:
    examples: ['remind me to [pay rent](task) [tomorrow](day)', 'set a reminder to [call the vet](task)', 'remind me [on friday](day) to [pack](task)']
  louder:
    examples: [volume up, turn it up, louder]
  weather:
    examples: [what's the weather, 'weather for [tomorrow](day)', 'will it rain [today](day)']
  lock:
    examples: [lock the door, lock up, lock the front door]
