# Everyday German that Home Assistant's own sentences lack, in their format. Model-written.
language: de

# What people call a device of a domain or a device class, beside Home Assistant's own word for it.
kinds:
  climate: [Thermostat, Heizung, Heizkörper, Klimaanlage]
  cover.garage: [Garage, Garagentor]
  lawn_mower: [Mäher, Rasenmäher, Mähroboter]
  lock: [Schloss, Tür, Türschloss]
  media_player: [Player, Musik]
  media_player.speaker: [Lautsprecher, Box, Boxen, Anlage]
  media_player.tv: [Fernseher, TV, Glotze]
  switch.outlet: [Steckdose]
  todo: [Liste, Aufgabenliste]
  vacuum: [Staubsauger, Sauger, Saugroboter]
  valve: [Ventil]
  valve.water: [Wasser]

# What stands between a title and its artist.
by: [von]

expansion_rules:
  ein_ort: "(im|in der|in dem|auf der|auf dem) {area}"
  ein_geraet: "([der|die|das|den|dem] {name}|(der|die|das|den|dem) {name} <ein_ort>|<ein_ort> (der|die|das|den) {name})"
  das_licht: "([das] Licht|die (Lampe|Lampen|Lichter))"
  licht_am_ort: "((<das_licht>;<ein_ort>)|[das] {area}[ ]Licht)"
  behang: "[der|die|das|den] {cover_classes:device_class}"
  die_musik: "[die] (Musik|Wiedergabe)"
  proz: "[ ](%|Prozent)"
  regle: "(stell[e]|mach[e]|dreh[e]|regel|regle|setz[e]|senk[e]|erhöh[e]|reduzier[e])"
  eine_helligkeit: "auf ({0..100:brightness}<proz>|{alltag_stufe:brightness} Helligkeit|die {alltag_haelfte:brightness}) [hoch|runter]"
  eine_position: "(auf {0..100:position}<proz>|[zur] {alltag_haelfte:position}) [auf|zu|hoch|runter]"
  eine_lautstaerke: "auf {0..100:volume_level}[<proz>] [hoch|runter]"
  eine_temperatur: "auf {temperature}[[ ]°| Grad] [hoch|runter]"
  bewege: "(mach[e]|fahr[e]|zieh[e]|lass[e])"
  naechstes: "[das|den|zum] nächste[n|s|r] (Lied|Titel|Song|Stück)"
  voriges: "[das|den|zum] (vorherige|vorige|letzte)[n|s|r] (Lied|Titel|Song|Stück)"
  zur_station: "(nach Hause|[zurück] (zur|in die) (Station|Ladestation|Basis))"
  eine_dauer: "({timer_seconds:seconds} Sekunden|{timer_minutes:minutes} Minute[n]|{timer_hours:hours} Stunde[n])"

lists:
  alltag_stufe:
    values: [{in: halbe, out: 50}, {in: volle, out: 100}]
  alltag_haelfte:
    values: [{in: (halb|Hälfte), out: 50}]

intents:
  HassTurnOn:
    data:
      - sentences: ["(stell[e]|knips[e]|wirf|mach[e]) <ein_geraet> an", "starte <ein_geraet>", "lass[e] <ein_geraet> laufen"]
        requires_context: {domain: [light, switch, fan, climate]}
      - sentences: ["[mach[e]|knips[e]] <licht_am_ort> an"]
        slots: {domain: light}
      - sentences: ["(mach[e]|schalt[e]) (alle (Lichter|Lampen) [im Haus]|(überall|im ganzen Haus) <das_licht>) (an|ein)"]
        slots: {domain: light}
      - sentences: ["[<bewege>] <ein_geraet> (auf|hoch)"]
        requires_context: {domain: cover}
      - sentences: ["[<bewege>] (<behang>;<ein_ort>) (auf|hoch)"]
        slots: {domain: cover}
      - sentences: ["[<bewege>] <behang> (auf|hoch)"]
        slots: {domain: cover}
        requires_context: &hier {area: {slot: true}}
      - sentences: ["öffne alle {cover_classes:device_class}", "[<bewege>] alle {cover_classes:device_class} (auf|hoch)"]
        slots: {domain: cover}
      - sentences: ["(dreh[e]|mach[e]) <ein_geraet> auf"]
        requires_context: {domain: valve}
      - sentences: ["(schließ[e]|sperr[e]) <ein_geraet> ab", "(verriegle|verriegel) <ein_geraet>"]
        requires_context: {domain: lock}
      - sentences: ["(schließ[e]|sperr[e]) (alle|die) (Türen|Schlösser) ab", "(alle|die) (Türen|Schlösser) (abschließen|verriegeln)"]
        slots: {domain: lock}
  HassTurnOff:
    data:
      - sentences: ["(stell[e]|knips[e]|mach[e]) <ein_geraet> aus", "(stell[e]|schalt[e]) <ein_geraet> ab", "<ein_geraet> (kann|soll) aus"]
        requires_context: {domain: [light, switch, fan, climate, media_player]}
      - sentences: ["[mach[e]|knips[e]] <licht_am_ort> aus"]
        slots: {domain: light}
      - sentences: ["(mach[e]|schalt[e]) (alle (Lichter|Lampen) im Haus|im ganzen Haus <das_licht>) aus"]
        slots: {domain: light}
      - sentences: ["[<bewege>] <ein_geraet> (zu|runter)"]
        requires_context: {domain: cover}
      - sentences: ["[<bewege>] (<behang>;<ein_ort>) (zu|runter)"]
        slots: {domain: cover}
      - sentences: ["[<bewege>] <behang> (zu|runter)"]
        slots: {domain: cover}
        requires_context: *hier
      - sentences: ["schließ[e] alle {cover_classes:device_class}", "[<bewege>] alle {cover_classes:device_class} (zu|runter)"]
        slots: {domain: cover}
      - sentences: ["(dreh[e]|mach[e]) <ein_geraet> zu"]
        requires_context: {domain: valve}
      - sentences: ["(schließ[e]|sperr[e]) <ein_geraet> auf"]
        requires_context: {domain: lock}
  HassLightSet:
    data:
      - sentences: ["[<regle>|dimm[e]] <ein_geraet> <eine_helligkeit>"]
        requires_context: {domain: light}
      - sentences: ["[<regle>|dimm[e]] <licht_am_ort> <eine_helligkeit>"]
        slots: {domain: light}
      - sentences: ["[<regle>|dimm[e]] <das_licht> <eine_helligkeit>"]
        slots: {domain: light}
        requires_context: *hier
      - sentences: ["(mach[e]|färb[e]|wechsle|stell[e]) <ein_geraet> [auf] {color}"]
        requires_context: {domain: light}
      - sentences: ["(mach[e]|färb[e]) <licht_am_ort> {color}"]
        slots: {domain: light}
  HassFanSetSpeed:
    data:
      - sentences: ["[<regle>] <ein_geraet> auf {0..100:percentage}<proz> [hoch|runter]"]
        requires_context: {domain: fan}
  HassSetPosition:
    data:
      - sentences: ["[<bewege>|stell[e]] <ein_geraet> <eine_position>"]
        requires_context: {domain: [cover, valve]}
      - sentences: ["[<bewege>|stell[e]] (<behang>;<ein_ort>) <eine_position>"]
        slots: {domain: cover}
      - sentences: ["(<bewege>|stell[e]) <behang> <eine_position>"]
        slots: {domain: cover}
        requires_context: *hier
  HassClimateSetTemperature:
    data:
      - sentences: ["[<regle>] <ein_geraet> <eine_temperatur>"]
        requires_context: {domain: climate}
      - sentences: ["(heiz[e]|kühl[e]) (das|den|die) {area} <eine_temperatur>", "<regle> die Temperatur <ein_ort> <eine_temperatur>"]
  HassGetState:
    data:
      - sentences: ["(wie [hoch] ist|was zeigt|sag mir) <ein_geraet>"]
        requires_context: {domain: sensor}
      - sentences: ["(schau|prüf[e]|sag mir) ob <ein_geraet> {on_off_states:state} ist"]
        requires_context: {domain: [light, switch, fan]}
      - sentences: ["(schau|prüf[e]|sag mir) ob <ein_geraet> {cover_states:state} ist"]
        requires_context: {domain: [cover, valve]}
      - sentences: ["(schau|prüf[e]|sag mir) ob <ein_geraet> {lock_states:state} ist"]
        requires_context: {domain: lock}
  HassMediaPause:
    data:
      - sentences: ["(pausier[e]|stopp[e]) [<die_musik> auf] <ein_geraet>", "halt[e] <ein_geraet> an"]
        requires_context: {domain: media_player}
      - sentences: ["(pausier[e]|stopp[e]) <die_musik> <ein_ort>", "halt[e] <die_musik> <ein_ort> an"]
  HassMediaUnpause:
    data:
      - sentences: ["setz[e] <die_musik> auf <ein_geraet> fort", "lass[e] <ein_geraet> weiter(spielen|laufen)"]
        requires_context: {domain: media_player}
      - sentences: ["setz[e] <die_musik> fort", "spiel[e] [<die_musik>] weiter"]
        requires_context: *hier
  HassMediaNext:
    data:
      - sentences: ["(spiel[e]|spring[e]) (<naechstes>;auf <ein_geraet>)"]
        requires_context: {domain: media_player}
      - sentences: ["(spiel[e]|spring[e]) (<naechstes>;<ein_ort>)"]
      - sentences: ["(spiel[e]|spring[e]) <naechstes>"]
        requires_context: *hier
  HassMediaPrevious:
    data:
      - sentences: ["(spiel[e]|spring[e]) (<voriges>;auf <ein_geraet>)"]
        requires_context: {domain: media_player}
      - sentences: ["(spiel[e]|spring[e]) (<voriges>;<ein_ort>)"]
      - sentences: ["(spiel[e]|spring[e]) <voriges>", "[geh[e]|spring[e]] (ein Lied|einen Titel) zurück"]
        requires_context: *hier
  HassSetVolume:
    data:
      - sentences: ["[<regle>] ([die Lautstärke (von|vom)] <ein_geraet>|{name} Lautstärke) <eine_lautstaerke>"]
        requires_context: {domain: media_player}
      - sentences: ["[<regle>] [die] Lautstärke <ein_ort> <eine_lautstaerke>"]
      - sentences: ["[<regle>] [die] Lautstärke <eine_lautstaerke>"]
        requires_context: *hier
  HassSetVolumeRelative:
    data:
      - sentences: ["(mach[e]|dreh[e]|stell[e]) <ein_geraet> [etwas] {volume_step}"]
        requires_context: {domain: media_player}
  HassMediaSearchAndPlay:
    data:
      - sentences: ["spiel[e] (Musik|Lieder|etwas|was) von {search_query} <ein_ort>"]
        slots: {media_class: artist}
      - sentences: ["spiel[e] (Musik|Lieder|etwas|was) von {search_query}"]
        slots: {media_class: artist}
        requires_context: *hier
  HassVacuumStart:
    data:
      - sentences: ["lass[e] <ein_geraet> (saugen|fahren|losfahren)", "<ein_geraet> soll saugen"]
        requires_context: {domain: vacuum}
  HassVacuumReturnToBase:
    data:
      - sentences: ["(schick[e]|fahr[e]|bring[e]) <ein_geraet> <zur_station>", "<ein_geraet> soll <zur_station>"]
        requires_context: {domain: vacuum}
  HassListAddItem:
    data:
      - sentences: ["(setz[e]|schreib[e]|pack[e]|notier[e]) {todo_list_item:item} auf (die|der|meine|meiner) [Liste] {name}", "trag[e] {todo_list_item:item} in (die|meine) [Liste] {name} ein"]
        requires_context: {domain: todo}
  HassStartTimer:
    data:
      - sentences: ["(gib mir|mach[e] [mir]|ich brauche) einen (Timer|Countdown) (für|auf|über) <eine_dauer>"]
