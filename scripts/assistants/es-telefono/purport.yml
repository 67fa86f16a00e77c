language: es
slots:
  contacto: {values: [Lucía Berrón, Nacho, tía Amparo, Iván Soldeña]}
  mensaje: {}
  rato: {type: duration}
  app: {values: [cámara, calendario, calculadora, galería], closed: true}
intents:
  llamar:
    templates:
      - (llama|telefonea) a {contacto}
    examples:
      - quiero hablar con [Nacho](contacto)
  enviar_mensaje:
    templates:
      - (envía|manda) un mensaje a {contacto} (diciendo|que diga) {mensaje}
      - dile a {contacto} que {mensaje}
  leer_mensajes:
    examples:
      - lee mis mensajes
      - tengo mensajes nuevos
      - léeme los mensajes de [Lucía Berrón](contacto)
  silenciar:
    examples:
      - silencia el móvil durante [una hora](rato)
      - no molestar durante [30 minutos](rato)
      - pon el móvil en silencio
  abrir_app:
    templates:
      - abre (la|el) {app}
