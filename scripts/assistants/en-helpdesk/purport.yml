language: en
slots:
  ticket: {type: number}
  team: {values: [billing, network, hardware, security], closed: true}
  problem: {}
intents:
  open_ticket:
    templates: ["open a ticket (about|for) {problem}"]
    examples: ["report [a broken monitor](problem)"]
  ticket_status:
    templates: ["what's the status of ticket {ticket}"]
  assign_ticket:
    templates: ["assign ticket {ticket} to [the] {team} [team]"]
  reset_password:
    examples: [reset my password, i forgot my password, i need a new password, send me a password reset link]
  human:
    examples: [talk to an agent, i want a real person, connect me to support]
