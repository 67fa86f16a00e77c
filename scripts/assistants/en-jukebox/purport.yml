language: en
slots:
  song: {values: [Paper Moons, Salt in the Rain, Copper Heart, Nightbus, Hold the Line Open]}
  artist: {values: [Vela Thorne, The Tin Foxes, Marlo Quinn, Dusk Parade]}
  room: {values: [kitchen, garage, bedroom, patio], closed: true}
  volume: {type: number}
intents:
  play_song:
    templates: ["play {song} [by {artist}] [in the {room}]"]
    examples: ["put on [Nightbus](song)", "i want to hear [Copper Heart](song)"]
  play_artist:
    templates: ["play (something|music) by {artist} [in the {room}]"]
  set_volume:
    templates: ["[set the] volume to {volume}"]
  next_track:
    examples: [next song, skip this track, skip]
  pause:
    examples: [pause, pause the music, pause playback]
