language: en
intents:
  bath: {examples: [run a bath]}
  espresso: {examples: [make an espresso]}
  porter: {examples: [buzz the porter]}
  aquarium: {examples: [light the aquarium, aquarium light on]}
  freezer: {examples: [defrost the freezer]}
  lift: {examples: [call the lift, send the lift up]}
  son: {examples: [text my son]}
  bed: {examples: [warm the bed, heat my bed]}
  rent: {examples: [pay the rent]}
  mirror: {examples: [demist the mirror]}
