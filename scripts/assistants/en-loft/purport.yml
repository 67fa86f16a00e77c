language: en
slots:
  room:
    values: [studio, kitchen, bedroom, balcony, bathroom]
    closed: true
  floor:
    values: [upstairs, downstairs]
    closed: true
  cover:
    values:
    - [blinds, shades]
    - curtains
    - skylight
    closed: true
  scope:
    values: [all, here]
    closed: true
  temp: {type: temperature}
  pos: {type: percentage}
rules: {the: '[the|my|our]', in: '(in|on) [the] {room}', pls: '[please|could you]'}
intents:
  open:
    templates:
    - <pls> open [up] <the> {room} {cover}
    - <pls> open [up] <the> {cover} (<in>|{floor})
    - text: <pls> open [up] <the> {cover} [in here|in this room]
      fixed: {scope: here}
    - text: <pls> open (all [of] <the> {cover}|<the> {cover} everywhere)
      fixed: {scope: all}
  close:
    templates:
    - <pls> (close|shut) <the> {room} {cover}
    - <pls> (close|shut) <the> {cover} (<in>|{floor})
    - text: <pls> (close|shut) <the> {cover} [in here]
      fixed: {scope: here}
    - text: <pls> (close|shut) (all [of] <the> {cover}|<the> {cover} everywhere)
      fixed: {scope: all}
  position:
    templates: ['<pls> set <the> {room} {cover} to {pos}', '<pls> (set|move) <the> {cover} <in> to {pos}', '<pls> (set|move) <the> {floor} {cover} to {pos}', '<pls>
        (set|change) the position of <the> {room} {cover} to {pos}']
  heat:
    templates:
    - <pls> set <the> {room} (temperature|heating) to {temp}
    - <pls> (set|change) <the> temperature <in> to {temp}
    - <pls> set <the> {floor} (temperature|heating) to {temp}
    - text: <pls> set <the> (temperature|heating) [in here] to {temp}
      fixed: {scope: here}
  get_temp:
    templates: ['(what is|what''s) the [current] temperature <in>', '(what is|what''s) the {room} temperature [now]', 'how (warm|cold|hot) is it (<in>|{floor})',
      '[please] tell me the temperature {floor}']
