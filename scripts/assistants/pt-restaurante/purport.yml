language: pt
slots:
  prato: {values: [[moqueca, moquecas], [lasanha, lasanhas], [coxinha, coxinhas], [pudim, pudins], [feijoada, feijoadas]], closed: true}
  qtd: {type: number}
  pessoas: {type: number}
  nome: {values: [Iara Monteval, Caio, Denise Baruque]}
intents:
  pedir:
    examples:
      - quero [duas](qtd) [coxinhas](prato)
      - vou querer a [moqueca](prato)
      - pedir [3](qtd) [pudins](prato)
      - traz a [lasanha](prato) por favor
  preco:
    examples:
      - quanto custa a [feijoada](prato)
      - qual é o preço do [pudim](prato)
      - preço da [moqueca](prato)
  reservar:
    examples:
      - reserva uma mesa para [4](pessoas) pessoas
      - quero reservar mesa para [dois](pessoas) em nome de [Caio](nome)
      - mesa para [6](pessoas) em nome de [Iara Monteval](nome)
  conta:
    examples: [a conta por favor, quero pagar, fecha a conta]
  garcom:
    examples: [chama o garçom, preciso de um garçom, garçom por favor]
