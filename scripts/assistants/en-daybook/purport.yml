language: en
slots:
  time: {type: time}
  day: {type: date}
  task: {}
  note: {}
  person:
    values: [Priya, Callum, Old Ned]
intents:
  alarm:
    templates: ['wake me up at {time}']
  remind:
    templates: ['remind me to {task} {day}']
  note:
    templates: ['make a note that {note}']
  meet:
    templates: ['schedule a meeting with {person} {day}']
