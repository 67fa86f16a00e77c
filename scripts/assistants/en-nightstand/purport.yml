language: en
slots:
  time: {type: time}
  length: {type: duration}
  sound:
    values:
    - rain
    - [ocean, waves]
    - white noise
    closed: true
  book:
    values: [The Slate House, Winter Pilots]
  level: {type: percentage}
intents:
  alarm:
    templates: ['set an alarm for {time}']
  snooze:
    templates: ['snooze for {length}']
  sound:
    templates: ['play {sound} sounds']
  book:
    templates: ['read me {book}']
  lamp:
    templates: ['dim the lamp to {level}']
