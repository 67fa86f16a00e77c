language: en
slots:
  length: {type: duration}
  at: {type: time}
  label: {values: [pasta, eggs, laundry, tea]}
intents:
  start_timer:
    templates: ["set a [{label}] timer for {length}"]
  set_alarm:
    templates: ["set an alarm for {at}", "wake me at {at}"]
  time_left:
    templates: ["how long is left [on the {label} timer]"]
  snooze:
    templates: ["snooze [for {length}]"]
