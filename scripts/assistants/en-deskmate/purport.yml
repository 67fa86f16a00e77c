language: en
slots:
  person:
    values: [Halvard, Simone Achebe, Wei]
  room:
    values: [Aspen, Birch, boardroom]
    closed: true
  length: {type: duration}
  task: {}
  subject: {}
intents:
  email:
    examples: ['email [Wei](person) about [the budget](subject)', 'send [Halvard](person) an email about [lunch](subject)', 'write to [Simone Achebe](person) about
        [the launch](subject)']
  reserve:
    examples: ['book [Aspen](room) for [an hour](length)', 'reserve the [boardroom](room) for [thirty minutes](length)', 'i need [Birch](room) for [two hours](length)']
  todo:
    examples: ['add [file expenses](task) to my to do list', 'new task [order toner](task)', 'create a task to [call the bank](task)']
  dnd:
    examples: [turn on do not disturb, silence my notifications, 'mute notifications for [an hour](length)']
  agenda:
    examples: [what's on my calendar, read my agenda, what meetings do i have]
