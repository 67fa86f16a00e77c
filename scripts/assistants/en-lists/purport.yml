language: en
slots:
  item: {}
  list: {values: [[shopping, grocery], hardware, packing, christmas], closed: true}
intents:
  add_item:
    templates: ["add {item} to [the|my] {list} list"]
  read_list:
    templates: ["read [the|my] {list} list", "what's on [the|my] {list} list"]
