language: en
slots:
  item:
    values: [towels, pillows, blankets, hangers]
    closed: true
  count: {type: number}
  time: {type: time}
  dish:
    values: [club sandwich, onion soup]
  amount: {type: number}
  currency:
    values: [euros, dollars, yen, francs]
    closed: true
intents:
  bring:
    templates: ['bring {count} {item}']
  order:
    templates: ['order the {dish}']
  car:
    templates: ['book a car for {time}']
  convert:
    templates: ['convert {amount} {currency:source} to {currency:dest}']
