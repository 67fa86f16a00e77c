language: en
slots:
  door: {values: [front door, back door, [side gate, gate], shed, patio door], closed: true}
intents:
  lock:
    templates: ["lock [the] {door}"]
  ring_chime:
    templates: ["test the doorbell"]
  show_camera:
    templates: ["show [the] {door} camera"]
