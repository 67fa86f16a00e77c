language: pt
slots:
  comodo: {values: [sala, cozinha, quarto, banheiro, varanda], closed: true}
  aparelho: {values: [ventilador, cafeteira, [televisão, tv], umidificador], closed: true}
  graus: {type: temperature}
intents:
  acender:
    templates:
      - acende a luz (da|do) {comodo}
  desligar:
    templates:
      - desliga (o|a) {aparelho}
  ar:
    templates:
      - coloca o ar em {graus}
  abrir_cortina:
    templates:
      - abre a cortina (da|do) {comodo}
  trancar:
    templates:
      - tranca a porta
