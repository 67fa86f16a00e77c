language: en
slots:
  city:
    values: [Elmford, Port Sable, Varna Cross, Kelby]
  day: {type: date}
  nights: {type: number}
  place:
    values: [the station, the airport, Harbour Inn]
intents:
  flight:
    templates: ['book a flight from {city:origin} to {city:dest} [{day}]']
  hotel:
    templates: ['book a hotel in {city} for {nights} nights']
  taxi:
    templates: ['get me a taxi to {place}']
  weather:
    templates: ['what''s the weather in {city} [{day}]']
