# Model-written, as are the cases beside it and their labels.
language: fr
slots:
  device: {values: ["ventilateur", "radiateur", "lampe"], closed: true}
  room: {values: ["cuisine", "couloir", "bureau"], closed: true}
  person: {values: ["Odile", "Thibault", "Anne Roux", "Anne Vidal"]}
  title: {values: ["Sel et Cendres", "Non merci", "Marée basse"]}
  item: {}
  length: {type: duration}
  level: {type: number}
intents:
  turn_on:
    templates:
      - "allume (le|la) {device}"
  turn_off:
    templates:
      - "éteins (le|la) {device}"
  clean:
    templates:
      - "nettoie (le|la) {room}"
  call:
    templates:
      - "appelle {person}"
  play:
    templates:
      - "joue {title}"
  add:
    templates:
      - "ajoute {item} à la liste de courses"
  timer:
    templates:
      - "lance un minuteur de {length}"
  volume:
    templates:
      - "règle le volume à {level}"
