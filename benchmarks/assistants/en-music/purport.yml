language: en
slots:
  artist: {values: [Marla Quinlow, The Tin Herons, Odo Brask, Juniper Static]}
  playlist: {values: [Sunday Slow, Gym Fuel, Deep Focus], closed: true}
  speaker: {values: [kitchen, bathroom, [den, tv room]], closed: true}
  volume: {type: number}
intents:
  play_artist:
    examples:
      - play [Marla Quinlow](artist)
      - play something by [Odo Brask](artist)
      - put on [The Tin Herons](artist) in the [kitchen](speaker)
      - i want to hear [Juniper Static](artist)
      - play songs by [Marla Quinlow](artist) in the [den](speaker)
  play_playlist:
    examples:
      - play my [Sunday Slow](playlist) playlist
      - start the [Gym Fuel](playlist) playlist
      - put on the playlist [Deep Focus](playlist)
      - play the [Gym Fuel](playlist) playlist in the [bathroom](speaker)
      - playlist [Sunday Slow](playlist) please
  pause:
    examples: [pause, pause the music, pause this song, hold the music, pause playback]
  next_track:
    examples: [next song, skip this, skip this track, play the next one, next track please]
  set_volume:
    examples:
      - set the volume to [five](volume)
      - volume [3](volume)
      - change the volume to [8](volume)
      - set the [kitchen](speaker) volume to [four](volume)
      - put the volume at [6](volume)
