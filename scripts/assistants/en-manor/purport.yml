language: en
slots:
  room:
    values:
    - kitchen
    - [living room, lounge]
    - library
    - bedroom
    - pantry
    closed: true
  floor:
    values: [ground floor, top floor, basement]
    closed: true
  device:
    values: [reading lamp, kettle, towel rail]
    closed: true
  kind:
    values: [light, fan]
    closed: true
  scope:
    values: [all, here]
    closed: true
  level: {type: percentage}
rules: {turn: (turn|switch|put), in: '(in|of) [the|my] {room}', lights: '(light[s]|lighting)', ask: '[please|can you]'}
intents:
  turn_on:
    templates:
    - <ask> <turn> on [the|my] {device} [<in>]
    - text: <ask> <turn> on [the] ({room} <lights>|<lights> <in>)
      fixed: {kind: light}
    - text: <ask> <turn> on [the] <lights> on the {floor}
      fixed: {kind: light}
    - text: <ask> <turn> on [the] <lights> [in here]
      fixed: {kind: light, scope: here}
    - text: <ask> <turn> on (all [of] [the] lights|every light|the lights everywhere)
      fixed: {kind: light, scope: all}
    - text: <ask> <turn> on [the] ({room} fan|fan <in>)
      fixed: {kind: fan}
  turn_off:
    templates:
    - <ask> <turn> off [the|my] {device} [<in>]
    - text: <ask> <turn> off [the] ({room} <lights>|<lights> <in>)
      fixed: {kind: light}
    - text: <ask> <turn> off [the] <lights> [in here]
      fixed: {kind: light, scope: here}
    - text: <ask> <turn> off (all [of] [the] lights|every light)
      fixed: {kind: light, scope: all}
  brightness:
    templates: ['<ask> (set|change) [the] {room} (<lights>|brightness) to {level}', '<ask> (set|change) [the] brightness <in> to {level}', '<ask> dim [the] {room}
        <lights> to {level}', '<ask> set [the] <lights> on the {floor} to {level}']
  state:
    templates: ['is [the|my] {device} [still] (on|off)', 'is [the] {device} <in> [switched] (on|off)', 'what is the (state|status) of [the] {device}', '[please] (check|tell
        me) (if|whether) [the] {device} is (on|off)']
