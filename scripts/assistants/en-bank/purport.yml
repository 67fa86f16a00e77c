language: en
slots:
  account: {values: [[checking, current], savings, holiday fund, joint], closed: true}
  amount: {type: number}
  payee: {values: [Nora Whitlock, Brightwater Gas, Elm Street Dental, Ravi]}
  card: {values: [debit, credit, travel], closed: true}
intents:
  transfer:
    templates: ["(transfer|move) {amount} [dollars] from {account:source} to {account:target}"]
  pay:
    templates: ["pay {payee} {amount} [dollars]", "send {amount} [dollars] to {payee}"]
  balance:
    templates: ["what's my {account} balance"]
    examples: ["how much is in [savings](account)", "check my [joint](account) account balance"]
  freeze_card:
    templates: ["freeze my {card} card"]
