language: en
slots:
  room:
    values: [kitchen, lounge, nursery, office]
    closed: true
  artist:
    values: [Mara Quill, The Tin Owls, Dex Harlow]
  person:
    values: [Ines, Tobias, Aunt Wren]
  length: {type: duration}
  item: {}
intents:
  lights_on:
    templates: ['turn on the {room} lights']
  play_artist:
    templates: ['play music by {artist}']
  call:
    templates: ['call {person}']
  timer:
    templates: ['set a timer for {length}']
  shop:
    templates: ['add {item} to the shopping list']
