language: en
slots:
  zone: {values: [upstairs, downstairs, bathroom, nursery, [office, home office], conservatory], closed: true}
  temp: {type: temperature}
  length: {type: duration}
intents:
  set_temperature:
    examples:
      - set the [office](zone) to [twenty degrees](temp)
      - heat the [nursery](zone) to [19 degrees](temp)
      - make it [twenty two degrees](temp) [downstairs](zone)
      - set the [bathroom](zone) temperature to [23](temp)
  get_temperature:
    examples:
      - what's the temperature in the [nursery](zone)
      - how warm is it [upstairs](zone)
      - how cold is the [conservatory](zone)
  boost_water:
    examples:
      - boost the hot water for [an hour](length)
      - hot water boost for [thirty minutes](length)
      - boost the hot water
  away_mode:
    examples: [turn on away mode, set the heating to away, start away mode]
