language: pt
slots:
  aparelho: {values: [luz, ventilador, [televisão, tv], cafeteira], closed: true}
  comodo: {values: [sala, cozinha, quarto, escritório], closed: true}
  item: {}
  tempo: {type: duration}
  graus: {type: temperature}
intents:
  desligar:
    examples:
      - desliga a [luz](aparelho) da [sala](comodo)
      - apaga a [luz](aparelho) do [quarto](comodo)
      - desligue o [ventilador](aparelho)
      - desliga a [tv](aparelho)
      - desligar a [cafeteira](aparelho) da [cozinha](comodo)
  ar_condicionado:
    examples:
      - coloca o ar em [22 graus](graus)
      - ajusta o ar condicionado para [vinte graus](graus)
      - ar condicionado em [24 graus](graus)
      - põe o ar do [quarto](comodo) em [19 graus](graus)
      - muda a temperatura para [23 graus](graus)
  adicionar_item:
    examples:
      - adiciona [arroz](item) na lista de compras
      - coloca [leite](item) na lista
      - põe [papel toalha](item) na lista de compras
      - adicione [café](item) à lista de compras
      - anota [ovos](item) na lista
  timer:
    examples:
      - coloca um timer de [dez minutos](tempo)
      - timer de [5 minutos](tempo)
      - inicia um timer de [uma hora](tempo)
      - cria um timer para [30 segundos](tempo)
      - marca [quinze minutos](tempo) no timer
