language: en
slots:
  bed: {values: [lawn, roses, [vegetable patch, veg patch], greenhouse, herb bed, orchard], closed: true}
  length: {type: duration}
intents:
  water:
    templates: ["water the {bed} [for {length}]"]
  moisture:
    templates: ["how dry is the {bed}"]
  start_mower:
    templates: ["start the mower"]
  fountain_on:
    templates: ["turn on the fountain"]
