language: en
slots:
  room: {values: [[living room, lounge], kitchen, bedroom, hallway, nursery], closed: true}
  level: {type: percentage}
  degrees: {type: temperature}
  time: {type: time}
  item: {}
  station: {values: [Jazz FM, Radio Four, Classic Gold, Night Owl Radio]}
intents:
  lights_on:
    examples: |
      turn on the [kitchen](room) lights
      lights on in the [bedroom](room)
      switch the [hallway](room) light on
      turn the lights on
      put the light on in the [lounge](room)
  lights_off:
    examples: |
      turn off the [bedroom](room) lights
      lights off
      switch off the light in the [nursery](room)
      [kitchen](room) lights off
      turn the [living room](room) lights out
  dim:
    examples: |
      dim the [lounge](room) to [30 percent](level)
      set the brightness to [50 percent](level)
      [bedroom](room) lights to [ten percent](level)
      make the [kitchen](room) lights [80 percent](level)
      dim the lights to [20 percent](level)
  set_heating:
    examples: |
      set the heating to [20 degrees](degrees)
      make it [22 degrees](degrees) in the [nursery](room)
      thermostat to [eighteen degrees](degrees)
      heat the [bedroom](room) to [19 degrees](degrees)
      set the temperature to [21 degrees](degrees)
  get_temperature:
    examples: |
      how warm is it in the [nursery](room)
      what's the temperature inside
      how cold is the [bedroom](room)
      temperature in the [kitchen](room)
      what does the thermostat say
  set_alarm:
    examples: |
      wake me up at [7 am](time)
      set an alarm for [six thirty](time)
      alarm at [8:15](time)
      i need to be up at [five](time)
      set my alarm for [9 am](time)
  add_shopping:
    examples: |
      add [eggs](item) to the shopping list
      we need [washing up liquid](item)
      put [coffee](item) on the list
      remind me to buy [bin bags](item)
      add [olive oil](item) to my list
  play_radio:
    examples: |
      play [Jazz FM](station)
      put on the radio
      tune in to [Radio Four](station)
      play [Classic Gold](station) in the [kitchen](room)
      i want to listen to the radio
  stop_audio:
    examples: |
      stop
      stop the music
      turn the radio off
      be quiet
      pause playback
  lock_door:
    examples: |
      lock the front door
      lock up
      secure the door
      lock the house
      make sure the door is locked
  start_vacuum:
    examples: |
      start the vacuum
      hoover the [hallway](room)
      clean the [kitchen](room) floor
      run the robot vacuum
      vacuum the [living room](room)
  weather:
    examples: |
      what's the weather like
      will it rain
      do i need an umbrella
      weather forecast
      how cold is it outside
