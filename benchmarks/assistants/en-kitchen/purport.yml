language: en
slots:
  item: {}
  list: {values: [[shopping, grocery], hardware, packing], closed: true}
  length: {type: duration}
  heat: {type: temperature}
intents:
  add_item:
    examples:
      - add [milk](item) to the [shopping](list) list
      - put [wood glue](item) on my [hardware](list) list
      - add [sun cream](item) to my [packing](list) list
      - put [brown rice](item) on the [grocery](list) list
      - add [onions](item) to the list
  read_list:
    examples:
      - what's on my [shopping](list) list
      - read the [hardware](list) list
      - read me my [packing](list) list
      - show the [grocery](list) list
      - what is on the [packing](list) list
  start_timer:
    examples:
      - set a timer for [ten minutes](length)
      - start a [5 minute](length) timer
      - timer for [one hour](length)
      - set a [30 second](length) timer
      - start a timer for [45 minutes](length)
  time_left:
    examples: [how much time is left, how long is left on the timer, check the timer, time remaining, is the timer nearly done]
  preheat_oven:
    examples:
      - preheat the oven to [180 degrees](heat)
      - set the oven to [200 degrees](heat)
      - heat the oven to [two hundred twenty degrees](heat)
      - oven to [160 degrees](heat)
      - warm up the oven to [150 degrees](heat)
