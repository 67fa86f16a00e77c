language: en
slots:
  person:
    values: [Noor, Gideon, Hattie Blume]
  amount: {type: number}
  account:
    values:
    - [checking, current]
    - savings
    - holiday
    closed: true
  bill:
    values:
    - water
    - [electricity, electric]
    - internet
    - gas
    closed: true
  card:
    values: [debit, credit]
    closed: true
intents:
  send:
    templates: ['send {amount} dollars to {person}']
  move:
    templates: ['move {amount} dollars from {account:source} to {account:dest}']
  balance:
    templates: ['what is my {account} balance']
  pay:
    templates: ['pay the {bill} bill']
  freeze:
    templates: ['freeze my {card} card']
