language: en
slots:
  item: {}
  shop:
    values: [Marlow's, Greenbasket, the chemist]
    closed: true
  person:
    values: [Ilse, Kwame, Granny Bo]
  amount: {type: number}
  city:
    values: [Redwick, Ansel Bay, Torrin]
  task: {}
  time: {type: time}
intents:
  order:
    templates: ['order {item} from {shop}']
  request:
    templates: ['ask {person} for {amount} pounds']
  train:
    templates: ['find a train from {city:origin} to {city:dest}']
  remind:
    templates: ['remind me at {time} to {task}']
  parcel:
    templates: [track my parcel]
