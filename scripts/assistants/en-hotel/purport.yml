language: en
slots:
  item: {values: [towels, pillows, shampoo, blankets, coffee pods, hangers], closed: true}
  at: {type: time}
  temp: {type: temperature}
intents:
  bring_item:
    examples: ["bring some [towels](item)", "i need more [pillows](item)", "send up some [shampoo](item)"]
  wake_up_call:
    examples: ["wake up call at [seven am](at)", "wake me at [six thirty](at)", "set a wake up call for [eight](at)"]
  set_temperature:
    examples: ["set the room to [twenty degrees](temp)", "make it [22 degrees](temp)", "set the thermostat to [nineteen](temp)"]
  housekeeping:
    examples: [clean my room, send housekeeping, make up the room]
  do_not_disturb:
    examples: [turn on do not disturb, set do not disturb, privacy mode on]
  close_curtains:
    examples: [close the curtains, shut the curtains, close the drapes]
  wifi_password:
    examples: [what's the wifi password, how do i get on the wifi, wifi code]
  breakfast_hours:
    examples: [when is breakfast, what time does breakfast start, breakfast hours]
  front_desk:
    examples: [call the front desk, call reception, connect me to reception]
  fetch_car:
    examples: [bring my car around, get my car from the valet, have the valet fetch my car]
  late_checkout:
    examples: [request a late checkout, i'd like to check out late, late checkout please]
  call_taxi:
    examples: [call me a taxi, i need a cab, order a taxi]
