language: en
slots:
  room:
    values: [kitchen, mudroom, parlour, workshop, bedroom]
    closed: true
  floor:
    values: [first floor, second floor]
    closed: true
  lock:
    values: [front door, barn door, gate]
    closed: true
  device:
    values: [heater, dehumidifier, radio]
    closed: true
  kind:
    values: [light, lock]
    closed: true
  scope:
    values: [all, here]
    closed: true
  colour:
    values: [red, blue, orange, white]
    closed: true
rules: {'off': (turn|switch|shut) off, where: '(in [the] {room}|on [the] {floor})', now: '[now|please]'}
intents:
  'off':
    templates:
    - <off> [the|my] [{room}] {device} <now>
    - <off> [the|my] {device} <where> <now>
    - text: <off> [the] ({room} light[s]|light[s] <where>) <now>
      fixed: {kind: light}
    - text: <off> [the] light[s] [here|in here] <now>
      fixed: {kind: light, scope: here}
    - text: <off> (all [the] lights|the lights everywhere) <now>
      fixed: {kind: light, scope: all}
  lock:
    templates:
    - '[please] lock [up] [the|my] {lock} <now>'
    - '[please] (secure|bolt) [the|my] {lock}'
    - make sure [that] [the] {lock} is locked
    - text: '[please] lock (all [the] doors|every door) <now>'
      fixed: {kind: lock, scope: all}
  is_locked:
    templates:
    - is [the|my] {lock} [still] (locked|unlocked)
    - (check|tell me) (if|whether) [the] {lock} is locked
    - what is the (state|status) of [the] {lock}
    - text: are all [the] doors locked
      fixed: {kind: lock, scope: all}
  colour:
    templates:
    - (set|change) [the] {room} light[s] [colour] to {colour}
    - (make|turn) [the] light[s] <where> {colour}
    - text: (make|turn) [the] light[s] [in here] {colour}
      fixed: {scope: here}
    - text: (make|turn) (all [the] lights|every light) {colour}
      fixed: {scope: all}
