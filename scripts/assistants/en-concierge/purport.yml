language: en
slots:
  restaurant:
    values: [Olive Yard, Bram's Grill, The Copper Pot]
  people: {type: number}
  day: {type: date}
  food:
    values: [pizza, noodles, dumplings]
  film:
    values: [Night Ferry, The Last Orchard]
  service:
    values: [haircut, massage, manicure]
    closed: true
intents:
  table:
    templates: ['book a table at {restaurant} for {people} [{day}]']
  food:
    templates: ['order {food} for delivery']
  tickets:
    templates: ['buy {people} tickets for {film}']
  appointment:
    templates: ['book a {service} {day}']
