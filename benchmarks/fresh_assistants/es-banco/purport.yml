language: es
slots:
  cuenta: {values: [corriente, [ahorro, ahorros], nómina], closed: true}
  importe: {type: number}
  persona: {values: [Lucía, Andrés Molina, mamá, Pilar]}
  recibo: {values: [luz, agua, gas, teléfono], closed: true}
  fecha: {type: date}
intents:
  saldo:
    examples: |
      cuál es mi saldo
      cuánto tengo en la cuenta de [ahorro](cuenta)
      saldo de la cuenta [corriente](cuenta)
      cuánto dinero me queda
      dime el saldo de la cuenta [nómina](cuenta)
  movimientos:
    examples: |
      últimos movimientos
      qué he gastado [hoy](fecha)
      enséñame los cargos de [ayer](fecha)
      movimientos de la cuenta [corriente](cuenta)
      ver mis compras recientes
  enviar:
    examples: |
      envía [20](importe) euros a [Lucía](persona)
      haz un bizum de [15](importe) euros a [mamá](persona)
      transfiere [cien](importe) euros a [Andrés Molina](persona)
      mándale [50](importe) a [Pilar](persona)
      págale a [Lucía](persona) [ocho](importe) euros
  pagar_recibo:
    examples: |
      paga el recibo de la [luz](recibo)
      quiero pagar el [agua](recibo)
      abona la factura del [gas](recibo)
      pagar el [teléfono](recibo)
      liquida el recibo del [agua](recibo)
  bloquear:
    examples: |
      bloquea mi tarjeta
      he perdido la tarjeta
      me han robado la cartera
      congela la tarjeta
      quiero anular mi tarjeta
  pin:
    examples: |
      he olvidado mi pin
      cuál es el pin de mi tarjeta
      recuérdame el número secreto
      consultar el pin
      no me acuerdo de la clave de la tarjeta
  limite:
    examples: |
      sube el límite a [1000](importe) euros
      cambia el límite de la tarjeta
      pon el límite diario en [600](importe)
      quiero aumentar mi límite
      límite de [300](importe) euros
  cajero:
    examples: |
      dónde hay un cajero
      cajero más cercano
      busca un cajero automático
      dónde puedo sacar dinero
      necesito sacar efectivo
  cita:
    examples: |
      pide cita en la oficina
      quiero una cita para el [lunes](fecha)
      reserva hora con mi gestor
      cita con el banco [mañana](fecha)
      necesito ver a un asesor
  iban:
    examples: |
      cuál es mi iban
      dime mi número de cuenta
      iban de la cuenta de [ahorros](cuenta)
      necesito mis datos bancarios
      muéstrame el iban
  prestamo:
    examples: |
      quiero pedir un préstamo
      necesito un crédito de [5000](importe) euros
      información sobre préstamos
      me podéis prestar dinero
      solicitar financiación
  fraude:
    examples: |
      no reconozco un cargo
      me han cobrado dos veces
      hay una compra que no es mía
      quiero reclamar un pago
      creo que es un fraude
