language: en
slots:
  room:
    values: [kitchen, study, bedroom, lounge]
    closed: true
  level: {type: percentage}
  temp: {type: temperature}
  person:
    values: [Anouk, Felix Dray, Papa]
  message: {}
  length: {type: duration}
  time: {type: time}
  podcast:
    values: [Deep Shelf, Morning Kiln]
  note: {}
  city:
    values: [Averly, North Quay]
intents:
  lights:
    templates: ['lights on in the {room}']
  dim:
    templates: ['dim the {room} to {level}']
  heat:
    templates: ['set the heating to {temp}']
  message:
    templates: ['message {person} that {message}']
  video:
    templates: ['video call {person}']
  timer:
    templates: ['timer for {length}']
  time_left:
    templates: [how long is left on the timer]
  alarm:
    templates: ['alarm at {time}']
  podcast:
    templates: ['play the podcast {podcast}']
  stop:
    templates: [stop the podcast]
  note:
    templates: ['take a note {note}']
  weather:
    templates: ['weather in {city}']
  mute:
    templates: [mute the speaker]
  find_phone:
    templates: [find my phone]
