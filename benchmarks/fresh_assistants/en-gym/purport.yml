language: en
slots:
  lesson: {values: [yoga, spinning, pilates, boxing, [aqua fit, water aerobics]], closed: true}
  coach: {values: [Marta, Devon, Imran, Sofie]}
  day: {type: date}
  weight: {type: number}
  length: {type: duration}
intents:
  book_class:
    examples: |
      book [yoga](lesson) for [tomorrow](day)
      sign me up for [spinning](lesson)
      i want to join [pilates](lesson) on [friday](day)
      reserve a spot in [boxing](lesson)
      put me down for [aqua fit](lesson) on [monday](day)
  cancel_class:
    examples: |
      cancel my [yoga](lesson) class
      take me off [boxing](lesson) on [tuesday](day)
      i can't make [spinning](lesson) [tomorrow](day)
      drop my [pilates](lesson) booking
      cancel [aqua fit](lesson)
  timetable:
    examples: |
      what classes are on [today](day)
      show the timetable
      what's on [saturday](day)
      which classes do you run
      list the classes for [tomorrow](day)
  opening_hours:
    examples: |
      when do you open
      what time do you close
      are you open on [sunday](day)
      opening hours
      how late is the gym open [today](day)
  how_busy:
    examples: |
      how busy is it
      is the gym crowded
      how many people are there now
      is it quiet at the moment
      is it packed right now
  book_coach:
    examples: |
      book a session with [Marta](coach)
      i'd like personal training with [Devon](coach)
      get me an hour with [Imran](coach) on [thursday](day)
      schedule [Sofie](coach) for [tomorrow](day)
      i want to train with [Marta](coach)
  log_weight:
    examples: |
      i weigh [82](weight) kilos
      log my weight as [70](weight)
      record [sixty five](weight) kilos
      my weight today is [91](weight)
      save a weight of [77](weight) kilos
  rest_timer:
    examples: |
      rest for [90 seconds](length)
      start a [two minute](length) rest
      give me a [45 second](length) break
      rest timer [one minute](length)
      time a break of [three minutes](length)
  freeze_membership:
    examples: |
      freeze my membership
      pause my subscription
      put my membership on hold
      i need a break from my contract
      suspend my account
  prices:
    examples: |
      how much is a membership
      what are your prices
      what does a day pass cost
      monthly fee
      how much do you charge
  lost_property:
    examples: |
      i lost my towel
      i left my phone in the changing room
      has anyone handed in some keys
      where is lost property
      i can't find my water bottle
  locker:
    examples: |
      open my locker
      unlock my locker
      i forgot my locker code
      my locker won't open
      let me into my locker
