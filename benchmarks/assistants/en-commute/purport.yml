language: en
slots:
  city: {values: [Ashwick, Port Dunmere, Kelbury, North Tarrow], closed: true}
  contact: {values: [Nessa, Corwin Pike, [Aunt Delphie, auntie]]}
  place: {values: [the office, the station, the airport]}
  message: {}
  nights: {type: number}
intents:
  find_train:
    templates:
      - find a train from {city:origin} to {city:dest}
  book_hotel:
    templates:
      - book a hotel in {city} for {nights} nights
  navigate:
    templates:
      - (navigate|take me) to {place}
  call:
    templates:
      - call {contact}
  send_text:
    templates:
      - text {contact} (that|saying) {message}
  answer_call:
    templates:
      - answer the (call|phone)
