language: es
slots:
  artista: {values: [Lucía Brenal, Los Faroles Grises, Tano Quirce]}
  cuarto: {values: [cocina, [salón, sala], dormitorio, baño], closed: true}
  nivel: {type: percentage}
  grados: {type: temperature}
intents:
  poner_musica:
    examples:
      - pon música de [Lucía Brenal](artista)
      - pon algo de [Tano Quirce](artista)
      - quiero escuchar a [Los Faroles Grises](artista)
      - reproduce canciones de [Tano Quirce](artista)
      - pon a [Lucía Brenal](artista) en la [cocina](cuarto)
  siguiente:
    examples: [siguiente canción, pasa a la siguiente, salta esta canción, pon la siguiente, siguiente tema]
  volumen:
    examples:
      - pon el volumen al [50 por ciento](nivel)
      - volumen al [veinte por ciento](nivel)
      - ajusta el volumen al [70%](nivel)
      - cambia el volumen al [diez por ciento](nivel)
      - deja el volumen al [35%](nivel)
  encender_luz:
    examples:
      - enciende la luz de la [cocina](cuarto)
      - enciende las luces del [salón](cuarto)
      - prende la luz del [baño](cuarto)
      - pon la luz en el [dormitorio](cuarto)
      - enciende la luz en la [sala](cuarto)
  calefaccion:
    examples:
      - pon la calefacción a [21 grados](grados)
      - ajusta el termostato a [veinte grados](grados)
      - calefacción a [19 grados](grados)
      - pon la temperatura a [22 grados](grados)
      - deja la calefacción en [18 grados](grados)
