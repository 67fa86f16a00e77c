language: en
slots:
  show:
    values: [Harbour Watch, The Glass Baker, Northbound]
  app:
    values: [Flixo, Streamly, Kidbox]
    closed: true
  length: {type: duration}
  lang:
    values: [english, spanish, french]
    closed: true
  level: {type: number}
intents:
  watch:
    examples: ['watch [Northbound](show)', 'play [Harbour Watch](show) on [Flixo](app)', 'put on [The Glass Baker](show)', 'i want to see [Northbound](show)']
  rewind:
    examples: ['rewind [ten seconds](length)', 'go back [two minutes](length)', 'back [thirty seconds](length)']
  subs:
    examples: ['[english](lang) subtitles', 'turn on [french](lang) subtitles', 'show subtitles in [spanish](lang)']
  volume:
    examples: ['volume [twelve](level)', 'set the volume to [20](level)', 'sound to [eight](level)']
  save:
    examples: ['add [Northbound](show) to my watchlist', 'save [Harbour Watch](show) for later', 'bookmark [The Glass Baker](show)']
