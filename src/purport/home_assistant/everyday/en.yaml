# Everyday English that Home Assistant's own sentences lack, in their format. Model-written.
language: en

# What people call a device of a domain or a device class, beside Home Assistant's own word for it.
kinds:
  climate: [thermostat, heating, heat, heater, radiator, air conditioner, air conditioning, AC]
  cover.curtain: [drapes]
  cover.garage: [garage, garage door]
  lawn_mower: [mower, lawn mower, robot mower]
  lock: [lock, door, door lock, deadbolt]
  media_player: [player, music]
  media_player.speaker: [speaker, speakers, stereo]
  media_player.tv: [TV, television, telly]
  switch.outlet: [plug, outlet, socket]
  todo: [list, to do list, todo list, task list, tasks]
  vacuum: [vacuum, vacuum cleaner, robot vacuum, hoover]
  valve: [valve]
  valve.water: [water, water valve]

# What stands between a title and its artist.
by: [by, from]

expansion_rules:
  a_place: "(in|on|at) [the] {area}"
  a_device: "[the|my] ({name}|{name}|{area} {name}|{name} <a_place>)"
  the_lights: "[the] (light|lights|lamp|lamps)"
  placed_lights: "([the] {area} (light|lights)|<the_lights> <a_place>)"
  the_music: "[the] (music|song|track|playback|audio|sound)"
  on_a_player: "(on|for) <a_device>"
  pct: "[%| percent]"
  put_to: "(set|put|turn|change|adjust|bring|move)"
  dim_to: "(<put_to>|dim|brighten|lower|raise|reduce|increase)"
  up_or_down_to: "([up|down] to|at)"
  a_brightness: "({0..100:brightness}<pct>|{everyday_level:brightness}) [brightness]"
  a_position: "(<up_or_down_to> {0..100:position}<pct> [open]|[to] {everyday_half:position} [open])"
  a_volume: "{0..100:volume_level}<pct>"
  a_speed: "({0..100:percentage}<pct>|{everyday_level:percentage}) [speed]"
  a_temperature: "{temperature}[[ ]°| degrees]"
  a_step: "{everyday_step:volume_step}"
  next_one: "[the] next (song|track|one|episode)"
  last_one: "[the] (previous|last) (song|track|one|episode)"
  the_dock: "(home|[back] to [the|its] (dock|base|charger|charging station|station))"
  a_list: "[my|the|our] {name} [list]"
  a_length: "({timer_seconds:seconds} second[s]|{timer_minutes:minutes} minute[s]|{timer_hours:hours} hour[s])"

lists:
  everyday_level:
    values: [{in: half, out: 50}, {in: (full|max|maximum), out: 100}]
  everyday_half:
    values: [{in: (half|halfway|half way), out: 50}]
  everyday_step:
    values: [{in: louder, out: up}, {in: (quieter|softer), out: down}]

intents:
  HassTurnOn:
    data:
      - sentences: ["(start [up]|power (on|up)|enable|put on|run) <a_device>", "(put|power|get) <a_device> on"]
        requires_context: {domain: [light, switch, fan, climate]}
      - sentences: ["(put on|power on) <a_device>", "put <a_device> on"]
        requires_context: {domain: media_player}
      - sentences: ["(put|get) <placed_lights> on", "put <the_lights> on <a_place>", "[some] light <a_place>"]
        slots: {domain: light}
      - sentences: ["(put|get) <the_lights> on [in here]"]
        slots: {domain: light}
        requires_context: &here {area: {slot: true}}
      - sentences:
          - "(turn|switch) on (all [of] [the] lights|every light) [everywhere|in the house]"
          - "[turn|switch] (all [of] [the] lights|every light) on [everywhere|in the house]"
        slots: {domain: light}
      - sentences: ["(open [up]|raise|(pull|roll) up) <a_device>", "[pull|roll|put] <a_device> up", "get <a_device> open"]
        requires_context: {domain: cover}
      - sentences: ["(pull|roll) up [the] {cover_classes:device_class} <a_place>", "[pull|roll|put] [the] {area} {cover_classes:device_class} up"]
        slots: {domain: cover}
      - sentences: ["(pull|roll) up [the] {cover_classes:device_class}", "[pull|roll|put] [the] {cover_classes:device_class} up"]
        slots: {domain: cover}
        requires_context: *here
      - sentences: ["open (all [of] [the]|every) {cover_classes:device_class} [in the house]"]
        slots: {domain: cover}
      - sentences: ["(lock [up]|secure) <a_device> [lock]"]
        requires_context: {domain: lock}
      - sentences: ["lock [up] ([all [of]] the (doors|locks)|all (doors|locks)|every (door|lock)|the house)"]
        slots: {domain: lock}
      - sentences: ["lock [all] [the] (doors|locks) <a_place>"]
        slots: {domain: lock}
  HassTurnOff:
    data:
      - sentences: ["(stop|(shut|power) (off|down)|disable) <a_device>", "(shut|power) <a_device> (off|down)"]
        requires_context: {domain: [light, switch, fan, climate]}
      - sentences: ["(shut|power) (off|down) <a_device>", "(shut|power) <a_device> off"]
        requires_context: {domain: media_player}
      - sentences: ["(shut off|kill) <placed_lights>", "shut <placed_lights> off"]
        slots: {domain: light}
      - sentences: ["(shut off|kill) <the_lights> [in here]"]
        slots: {domain: light}
        requires_context: *here
      - sentences: ["(close|shut|lower|draw|(pull|roll) down) <a_device>", "[pull|roll|put] <a_device> down", "get <a_device> (closed|shut)"]
        requires_context: {domain: cover}
      - sentences: ["(draw|(pull|roll) down) [the] {cover_classes:device_class} <a_place>", "[pull|roll|put] [the] {area} {cover_classes:device_class} down"]
        slots: {domain: cover}
      - sentences: ["(draw|(pull|roll) down) [the] {cover_classes:device_class}", "[pull|roll|put] [the] {cover_classes:device_class} down"]
        slots: {domain: cover}
        requires_context: *here
      - sentences: ["(close|shut) (all [of] [the]|every) {cover_classes:device_class} [in the house]"]
        slots: {domain: cover}
      - sentences: ["unlock <a_device> [lock]"]
        requires_context: {domain: lock}
      - sentences: ["unlock (all [[of] the] (doors|locks)|every (door|lock))"]
        slots: {domain: lock}
  HassLightSet:
    data:
      - sentences: ["[<dim_to>] <a_device> [light] [brightness] <up_or_down_to> <a_brightness>", "turn on <a_device> (at|to) <a_brightness>"]
        requires_context: {domain: light}
      - sentences: ["[<dim_to>] <placed_lights> [brightness] <up_or_down_to> <a_brightness>", "(dim|brighten) [the] {area} to <a_brightness>"]
        slots: {domain: light}
      - sentences: ["[<dim_to>] [the] {floor} lights <up_or_down_to> <a_brightness>"]
        slots: {domain: light}
      - sentences: ["[<dim_to>] <the_lights> [in here] <up_or_down_to> <a_brightness>"]
        slots: {domain: light}
        requires_context: *here
      - sentences: ["(make|turn|set|change|switch) <a_device> [light] [to] {color}"]
        requires_context: {domain: light}
      - sentences: ["(make|turn|set|change|switch) <placed_lights> [to] {color}"]
        slots: {domain: light}
  HassFanSetSpeed:
    data:
      - sentences: ["(<put_to>|run|speed|slow) <a_device> [fan] [speed] <up_or_down_to> <a_speed>"]
        requires_context: {domain: fan}
  HassSetPosition:
    data:
      - sentences: ["[<put_to>|open|close|raise|lower] <a_device> <a_position>"]
        requires_context: {domain: [cover, valve]}
      - sentences: ["[<put_to>|open|close|raise|lower] [the] ({area} {cover_classes:device_class}|{cover_classes:device_class} <a_place>) <a_position>"]
        slots: {domain: cover}
      - sentences: ["(<put_to>|open|close|raise|lower) [the] {cover_classes:device_class} <a_position>"]
        slots: {domain: cover}
        requires_context: *here
  HassClimateSetTemperature:
    data:
      - sentences: ["[<put_to>|raise|lower] <a_device> <up_or_down_to> <a_temperature>"]
        requires_context: {domain: climate}
      - sentences: ["(heat|warm|cool) [the] {area} [up|down] to <a_temperature>", "(set|make) [the] {area} [to] {temperature} degrees"]
      - sentences: ["make it {temperature} degrees [in here]"]
        requires_context: *here
  HassClimateGetTemperature:
    data:
      - sentences: ["how (warm|hot|cold) is it <a_place>", "what temperature is it <a_place>"]
  HassGetState:
    data:
      - sentences: ["(what's|what is|how high is|check) <a_device> [reading|level]"]
        requires_context: {domain: sensor}
      - sentences: ["(is|are) <a_device> {on_off_states:state}", "(check|tell me) (if|whether) <a_device> (is|are) {on_off_states:state}", "did I leave <a_device> {on_off_states:state}"]
        requires_context: {domain: [light, switch, fan]}
        response: one_yesno
      - sentences: ["(check|tell me) (if|whether) <a_device> (is|are) {cover_states:state}", "did I leave <a_device> {cover_states:state}"]
        requires_context: {domain: [cover, valve]}
        response: one_yesno
      - sentences: ["(check|tell me) (if|whether) <a_device> is {lock_states:state}", "did I leave <a_device> {lock_states:state}"]
        requires_context: {domain: lock}
        response: one_yesno
  HassMediaPause:
    data:
      - sentences: ["(pause|stop) [playing|<the_music>] <on_a_player>", "(pause|stop) <a_device>"]
        requires_context: {domain: media_player}
      - sentences: ["(pause|stop) (playing|<the_music>) <a_place>"]
  HassMediaUnpause:
    data:
      - sentences: ["(resume|unpause|continue) [playing] [<the_music>] <on_a_player>", "(resume|unpause) <a_device>"]
        requires_context: {domain: media_player}
      - sentences: ["(resume|unpause|continue) [playing] [<the_music>] <a_place>"]
      - sentences: ["(resume|continue) (playing [<the_music>]|<the_music>)", "(keep|start) playing"]
        requires_context: *here
  HassMediaNext:
    data:
      - sentences: ["([play|(go|skip) to] <next_one>|skip (this|the) (song|track)) <on_a_player>"]
        requires_context: {domain: media_player}
      - sentences: ["[play|(go|skip) to] <next_one> <a_place>"]
      - sentences: ["(play|go to) <next_one>"]
        requires_context: *here
  HassMediaPrevious:
    data:
      - sentences: ["(play|(go|skip) [back] to) <last_one> <on_a_player>"]
        requires_context: {domain: media_player}
      - sentences: ["(play|(go|skip) [back] to) <last_one> <a_place>"]
      - sentences: ["(play|(go|skip) [back] to) <last_one>", "(go|skip) back (a|one) (song|track)"]
        requires_context: *here
  HassSetVolume:
    data:
      - sentences: ["[<put_to>|raise|lower] <a_device> [volume] <up_or_down_to> <a_volume>", "[<put_to>|raise|lower] [the] volume (of|on|for) <a_device> <up_or_down_to> <a_volume>"]
        requires_context: {domain: media_player}
      - sentences: ["[<put_to>|raise|lower] [the] [music] volume <a_place> <up_or_down_to> <a_volume>"]
      - sentences: ["[<put_to>|raise|lower] [the] [music] volume [<up_or_down_to>] <a_volume>"]
        requires_context: *here
  HassSetVolumeRelative:
    data:
      - sentences: ["turn ({volume_step};<a_device>)", "[make] <a_device> <a_step>"]
        requires_context: {domain: media_player}
      - sentences: ["turn ({volume_step};<the_music>) <a_place>", "[make <the_music>] <a_step> <a_place>"]
      - sentences: ["[make <the_music>] <a_step>"]
        requires_context: *here
  HassMediaPlayerMute:
    data:
      - sentences: ["(mute|silence) <a_device>"]
        requires_context: {domain: media_player}
  HassMediaSearchAndPlay:
    data:
      - sentences: ["play [some] (music|songs|something) by {search_query} <a_place>"]
        slots: {media_class: artist}
      - sentences: ["play [some] (music|songs|something) by {search_query}"]
        slots: {media_class: artist}
        requires_context: *here
  HassVacuumStart:
    data:
      - sentences: ["(start|run) <a_device> [vacuum]", "(have|tell|ask) <a_device> [to] (clean|start cleaning)", "start (cleaning|vacuuming) with <a_device>"]
        requires_context: {domain: vacuum}
      - sentences: ["start (vacuuming|cleaning|hoovering)"]
        requires_context: *here
  HassVacuumReturnToBase:
    data:
      - sentences: ["(send|return|bring) <a_device> [vacuum] <the_dock>", "dock <a_device>", "(have|tell|ask) <a_device> [to] (go|return) <the_dock>"]
        requires_context: {domain: vacuum}
  HassLawnMowerDock:
    data:
      - sentences: ["(send|return|bring) <a_device> <the_dock>"]
        requires_context: {domain: lawn_mower}
  HassListAddItem:
    data:
      - sentences: ["(add|put|write) {todo_list_item:item} (to|on|onto|in) <a_list>"]
        requires_context: {domain: todo}
  HassStartTimer:
    data:
      - sentences: ["(give me|put on) a timer for <a_length>", "[start a] (countdown|count down) [for] <a_length>"]
