language: es
slots:
  cuarto: {values: [salón, cocina, dormitorio, baño, pasillo], closed: true}
  aparato: {values: [ventilador, cafetera, [tele, televisión], estufa], closed: true}
  nivel: {type: percentage}
intents:
  encender:
    templates:
      - enciende (el|la) {aparato}
  apagar_luz:
    templates:
      - apaga la luz (del|de la) {cuarto}
  brillo:
    templates:
      - pon la luz (del|de la) {cuarto} al {nivel}
  subir_persiana:
    templates:
      - sube la persiana (del|de la) {cuarto}
  aspirar:
    templates:
      - aspira (el|la) {cuarto}
