language: en
slots:
  item: {}
  list:
    values: [grocery, hardware, chemist]
    closed: true
  length: {type: duration}
  dish:
    values: [lentil soup, plum tart, fish pie]
  temp: {type: temperature}
intents:
  add:
    templates: ['put {item} on the {list} list']
  read:
    templates: ['read the {list} list']
  timer:
    templates: ['start a {length} timer']
  recipe:
    templates: ['find a recipe for {dish}']
  oven:
    templates: ['preheat the oven to {temp}']
