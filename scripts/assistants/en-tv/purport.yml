language: en
slots:
  channel: {values: [Vista One, Kestrel News, Arena Sport, Bumble Kids], closed: true}
  title: {values: [The Long Thaw, Harbour Lights, Nine Doors, Badger and Finch]}
  input: {values: [console, [blu-ray, blu ray], cable, laptop], closed: true}
  volume: {type: number}
intents:
  tv_on: {templates: ["turn on the tv"]}
  tv_off: {templates: ["turn off the tv"]}
  change_channel: {templates: ["switch to {channel}"]}
  watch: {templates: ["watch {title}"]}
  set_input: {templates: ["change [the] input to {input}"]}
  set_volume: {templates: ["set [the] volume to {volume}"]}
  mute: {templates: ["mute [the tv]"]}
  subtitles_on: {templates: ["turn on subtitles"]}
  guide: {templates: ["open the guide"]}
  pause: {templates: ["pause [the show]"]}
