language: en
intents:
  hens_out: {examples: [let the hens out]}
  milk: {examples: [milk the cows]}
  trough: {examples: [fill the trough, top up the trough]}
  vet: {examples: [ring the vet]}
  greenhouse: {examples: [air the greenhouse]}
  tractor: {examples: [warm up the tractor]}
  fence: {examples: [test the fence, check the fence]}
  mow: {examples: [mow the orchard]}
  eggs: {examples: [log the eggs]}
  pigs: {examples: [feed the pigs, slop the pigs]}
