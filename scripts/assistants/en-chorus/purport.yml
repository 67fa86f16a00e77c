language: en
slots:
  song:
    values: [Velvet Harbour, Ninth Street Rain, Glass Orchard]
  artist:
    values: [Lio Marsh, Sister Static, The Pale Kites]
  playlist:
    values: [Road Trip, Sunday Slow, Focus]
  room:
    values: [kitchen, garage, bedroom]
    closed: true
  length: {type: duration}
intents:
  song:
    examples: ['play [Velvet Harbour](song)', 'play [Glass Orchard](song) by [Lio Marsh](artist)', 'put on [Ninth Street Rain](song) in the [kitchen](room)', 'i want
        to hear [Glass Orchard](song)']
  playlist:
    examples: ['play my [Focus](playlist) playlist', 'start the [Road Trip](playlist) playlist', 'put on the playlist [Sunday Slow](playlist)']
  next:
    examples: [next song, skip this track, play the next one]
  like:
    examples: [i like this song, add this to my favourites, save this track]
  sleep:
    examples: ['stop the music in [ten minutes](length)', 'set a sleep timer for [an hour](length)', 'sleep timer [twenty minutes](length)']
