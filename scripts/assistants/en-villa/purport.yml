language: en
slots:
  room:
    values: [terrace, salon, gym, kitchen, guest room]
    closed: true
  floor:
    values: [lower floor, upper floor]
    closed: true
  device:
    values:
    - [television, tv]
    - fountain
    - sauna
    - coffee machine
    closed: true
  kind:
    values: [fan, light]
    closed: true
  scope:
    values: [all, here]
    closed: true
  speed: {type: percentage}
  scene:
    values: [dinner, cinema, sunrise]
    closed: true
rules: {'on': (turn on|switch on|start), at: '(in|on) the ({room}|{floor})', p: '[please|would you]'}
intents:
  'on':
    templates:
    - <p> <on> [the|our] {device} [<at>]
    - text: <p> <on> [the] ({room} fan[s]|fan[s] <at>)
      fixed: {kind: fan}
    - text: <p> <on> [the] fan [in here]
      fixed: {kind: fan, scope: here}
    - text: <p> <on> (all [the] fans|every fan)
      fixed: {kind: fan, scope: all}
    - text: <p> (turn|switch) on [the] ({room} light[s]|light[s] <at>)
      fixed: {kind: light}
  fan_speed:
    templates:
    - <p> set [the] {room} fan [speed] to {speed}
    - <p> (set|change) [the] fan speed <at> to {speed}
    - text: <p> set [the] fan [speed] [in here] to {speed}
      fixed: {scope: here}
    - text: <p> set (all [the] fans|every fan) to {speed}
      fixed: {scope: all}
  scene:
    templates: ['<p> (activate|start) [the] {scene} scene [<at>]', '<p> (switch|change) to [the] {scene} (scene|mode)', '<p> set the scene to {scene}', '{scene} (scene|mode)
        [on] [please]']
  status:
    templates:
    - is [the|our] {device} [still] (on|running)
    - is [the] {device} <at> (on|running)
    - (check|tell me) (if|whether) [the] {device} is (on|running)
    - text: are [there] any lights on <at>
      fixed: {kind: light}
