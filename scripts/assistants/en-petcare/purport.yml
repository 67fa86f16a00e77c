language: en
slots:
  pet:
    values: [Biscuit, Mochi, Captain]
    closed: true
  grams: {type: number}
  day: {type: date}
  flap:
    values: [cat flap, kennel]
    closed: true
  note: {}
intents:
  feed:
    templates: ['feed {pet} [{grams} grams]']
  vet:
    templates: ['book the vet for {pet} {day}']
  lock:
    templates: ['lock the {flap}']
  diary:
    templates: ['write in the diary that {note}']
