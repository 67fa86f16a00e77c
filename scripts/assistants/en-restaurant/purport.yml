language: en
slots:
  party: {type: number}
  at: {type: time}
  dish: {values: [mushroom pie, lentil soup, [fish stew, stew], lemon tart, beet salad], closed: true}
intents:
  reserve:
    examples:
      - book a table for [four](party) at [seven pm](at)
      - reserve a table for [two](party)
      - table for [six](party) people at [eight thirty](at)
      - i'd like a reservation for [three](party)
  order:
    examples: ["i'll have the [lentil soup](dish)", "order the [mushroom pie](dish)", "bring me the [lemon tart](dish)"]
  bill:
    examples: [bring the bill, check please, we'd like to pay]
  call_waiter:
    examples: [call the waiter, send someone over, we need a server]
  hours:
    examples: [when are you open, what time do you close, what are your opening hours]
