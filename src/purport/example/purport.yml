# A media assistant. Train it with: purport train . -o model
language: en

slots:
  artist: {catalog: artists.csv}
  song: {catalog: songs.csv}      # its artist column tells songs of the same name apart
  film: {catalog: films.txt}
  city: {catalog: cities.csv}     # GeoNames (CC BY 4.0), uncleaned: there are cities called Of, Nice and Mobile
  room: {values: [Kitchen, Living Room, Bedroom, Study, Garden], closed: true}
  level: {type: percentage}
  length: {type: duration}
  day: {type: date}

intents:
  play_music:
    domain: music
    examples:
      - play [Norah Vale](artist) in the [study](room)
      - play [Rain in the Pantry](song) by [Mossy Gate](artist)
      - play some music
      - put on something nice
      - i'm in the mood for [The Tin Herons](artist)
      - let's hear the song [Paper Lanterns](song)
    templates:
      - (play|put on|i want to hear|listen to) [something by|songs by|music by] {artist} [in the {room}]
      - (play|put on|i want to hear) [the song|the track] {song} [by {artist}] [in the {room}]
      - (play|put on) [some] music [in the {room}]
  play_film:
    domain: films
    examples:
      - let's watch [The Salt Road](film)
      - i want to see the movie [Winter at Gull Point](film)
    templates:
      - (watch|show|stream) [the film|the movie] {film} [in the {room}]
      - (play|put on|start) the (film|movie) {film} [in the {room}]
      - play {film}
  stop:
    domain: player
    examples: [stop, pause, be quiet, that's enough, turn it off]
    templates:
      - (stop|pause|turn off) [the] (music|film|movie|song|playback) [in the {room}]
  skip:
    domain: player
    examples: [next, skip, skip this one, play the next song, next track, i don't like this song]
  set_volume:
    domain: player
    templates:
      - (set|change|turn) the volume [up|down] to {level} [in the {room}]
      - volume [to] {level}
  sleep_timer:
    domain: player
    examples:
      - set a sleep timer for [an hour and a half](length)
    templates:
      - (set|start) a [sleep] timer for {length}
      - (stop playing|go to sleep|switch off) after {length}
  find_concerts:
    domain: events
    examples:
      - any concerts in [Nice](city) [tomorrow](day)
      - is there a nice gig in [Reading](city)
      - give me a list of concerts in [Mobile](city)
    templates:
      - (find|are there any|show me) (concerts|gigs|live shows) [by {artist}] (in|near) {city} [{day}]
      - when (is|are) {artist} playing in {city}
      - who is playing in {city} [{day}]

negatives:
  - what a lovely day
  - where did i leave my mobile
