language: en
slots:
  drink: {values: [espresso, latte, [americano, black coffee], cappuccino, hot chocolate], closed: true}
  temp: {type: temperature}
  cycle: {values: [eco, quick, intensive, glass], closed: true}
intents:
  make_drink:
    examples: ["make an [espresso](drink)", "make me a [latte](drink)", "brew a [cappuccino](drink)", "i'd like an [americano](drink)"]
  preheat:
    examples: ["preheat the oven to [180 degrees](temp)", "set the oven to [two hundred degrees](temp)", "heat the oven to [220](temp)"]
  dishwasher:
    examples: ["start the dishwasher", "run the dishwasher on [eco](cycle)", "start a [quick](cycle) wash in the dishwasher"]
  boil_kettle:
    examples: [boil the kettle, turn on the kettle, boil some water]
  hood_on:
    examples: [turn on the extractor fan, start the cooker hood, extractor on]
  oven_status:
    examples: [is the oven ready, how hot is the oven, has the oven heated up]
