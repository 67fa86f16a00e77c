# The project of model.tar.xz, which release 0.1.0 trained. Then "Attic Heater" was added to the devices,
# and "Toaster" was removed.
language: en
slots:
  device: {values: [Hall Light, Loft Fan, Toaster], closed: true}
  artist: {values: [Lena Frost, Amber Road]}
  length: {type: duration}
intents:
  turn_on: {templates: ["(turn|switch) on [the] {device}"]}
  turn_off: {templates: ["(turn|switch) off [the] {device}"]}
  play: {examples: ["play [Lena Frost](artist)", "put on something by [Sam Okoro](artist)", play some music]}
  timer: {templates: ["set a timer for {length}"]}
  weather: {examples: [will it rain, what is the weather like, is it sunny, do i need an umbrella]}
  dislike: {examples: ["i don't like this song", never play this again, thumbs down]}
