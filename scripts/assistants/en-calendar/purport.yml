language: en
slots:
  title: {}
  when: {type: datetime}
  day: {type: date}
  person: {values: [Ines, Callum Drew, Professor Hale, Wen]}
intents:
  add_event:
    templates: ["add {title} to my calendar {when}"]
  schedule_meeting:
    templates: ["schedule a meeting with {person} {when}"]
  agenda:
    templates: ["what's on my calendar {day}"]
