language: en
slots:
  city: {values: [Aldermouth, Brackwell, Corvane, Dunhallow, East Merrow, Fenwyke], closed: true}
  day: {type: date}
  departs: {type: time}
intents:
  find_trains:
    templates: ["find trains from {city:origin} to {city:dest} [{day}]"]
  book_ticket:
    templates: ["book a ticket from {city:origin} to {city:dest} [{day}]"]
  departures:
    templates: ["show departures from {city:origin}"]
  which_platform:
    templates: ["which platform for the [{departs}] train to {city:dest}"]
