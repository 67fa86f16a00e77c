language: es
intents:
  riego: {examples: [riega el huerto]}
  toldo: {examples: [baja el toldo, extiende el toldo]}
  abuela: {examples: [llama a mi abuela]}
  moto: {examples: [carga la moto]}
  horno: {examples: [limpia el horno]}
  peces: {examples: [alimenta a los peces]}
  cafe: {examples: [prepara un café, hazme un café]}
