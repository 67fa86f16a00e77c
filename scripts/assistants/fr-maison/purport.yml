language: fr
slots:
  piece: {values: [salon, cuisine, chambre, bureau, salle de bain], closed: true}
  appareil: {values: [cafetière, ventilateur, [télé, télévision], déshumidificateur], closed: true}
  temp: {type: temperature}
intents:
  allumer_lumiere:
    examples:
      - allume la lumière du [salon](piece)
      - allume la lumière dans la [cuisine](piece)
      - lumière dans le [bureau](piece)
      - éclaire la [chambre](piece)
  eteindre_appareil:
    examples:
      - éteins la [télé](appareil)
      - arrête le [ventilateur](appareil)
      - éteins la [cafetière](appareil) s'il te plaît
  fermer_volets:
    examples:
      - ferme les volets de la [chambre](piece)
      - baisse les volets du [salon](piece)
      - ferme les volets
  regler_chauffage:
    examples:
      - règle le chauffage sur [20 degrés](temp)
      - mets le chauffage à [19 degrés](temp) dans la [chambre](piece)
      - chauffage du [bureau](piece) à [21 degrés](temp)
