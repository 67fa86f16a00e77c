language: en
slots:
  machine: {values: [conveyor, mixer, press, labeller, [palletiser, palletizer]], closed: true}
  valve: {values: [inlet, drain, steam, bypass], closed: true}
  rpm: {type: number}
intents:
  start_machine:
    templates: ["start [the] {machine}"]
  stop_machine:
    templates: ["stop [the] {machine}"]
  set_speed:
    templates: ["set [the] {machine} [speed] to {rpm} [rpm]"]
  close_valve:
    templates: ["close [the] {valve} valve"]
