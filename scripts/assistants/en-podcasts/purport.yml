language: en
slots:
  show: {values: [Deep Field, The Crumb Hour, Law and Lore, Tiny Empires]}
  amount: {type: duration}
  rate: {type: number}
intents:
  play_latest:
    templates: ["play the latest episode of {show}"]
  subscribe:
    templates: ["subscribe to {show}"]
  skip_forward:
    templates: ["skip forward {amount}"]
  set_speed:
    templates: ["set [the] speed to {rate}"]
