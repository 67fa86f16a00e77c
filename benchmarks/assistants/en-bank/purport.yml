language: en
slots:
  account: {values: [[checking, current], savings, holiday fund], closed: true}
  payee: {values: [Tilda Renwick, Osric, Bram Hollis]}
  card: {values: [debit, credit], closed: true}
  amount: {type: number}
intents:
  transfer:
    templates:
      - (transfer|move) {amount} dollars from {account:source} to {account:target}
  pay:
    templates:
      - send {amount} dollars to {payee}
      - pay {payee} {amount} dollars
  balance:
    templates:
      - what is my {account} balance
  freeze_card:
    templates:
      - freeze my {card} card
