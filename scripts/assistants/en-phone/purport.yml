language: en
slots:
  contact: {values: [Anika Rowe, Tobias, [Mum, mom], Doctor Pell, Gus Farrow]}
  message: {}
intents:
  call:
    examples: ["call [Tobias](contact)", "phone [Mum](contact)", "give [Anika Rowe](contact) a call", "dial [Doctor Pell](contact)"]
  send_text:
    examples:
      - text [Mum](contact) saying [i'm on my way](message)
      - send a message to [Tobias](contact) that says [dinner is ready](message)
      - tell [Gus Farrow](contact) that [the keys are under the mat](message)
      - message [Anika Rowe](contact) [see you at six](message)
  read_messages:
    examples: [read my messages, do i have any new messages, read my texts]
  answer:
    examples: [answer the call, pick up, answer the phone]
  speaker_on:
    examples: [turn on speakerphone, put it on speaker, speaker on]
