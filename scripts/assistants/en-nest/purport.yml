language: en
slots:
  room:
    values: [bedroom, den, kitchen, bathroom]
    closed: true
  temp: {type: temperature}
  door:
    values: [front, back, side]
    closed: true
  song:
    values: [Paper Moonrise, Salt and Amber, Low Tide Waltz]
intents:
  heat:
    templates: ['set the {room} to {temp}']
  lock:
    templates: ['lock the {door} door']
  vacuum:
    templates: ['vacuum the {room}']
  play:
    templates: ['play the song {song}']
  pause:
    templates: [pause the music]
