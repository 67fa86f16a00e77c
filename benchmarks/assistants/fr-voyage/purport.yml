language: fr
slots:
  ville: {values: [Valmorin, Saint-Elvire, Brézac, Pontaillé], closed: true}
  contact: {values: [Maëlle, Firmin Roussac, tante Odile]}
  nuits: {type: number}
  duree: {type: duration}
intents:
  chercher_train:
    templates:
      - cherche un train de {ville:depart} à {ville:arrivee}
  reserver_hotel:
    templates:
      - réserve un hôtel à {ville} pour {nuits} nuits
  meteo:
    templates:
      - quel temps fait-il à {ville}
  appeler:
    templates:
      - appelle {contact}
  minuteur:
    templates:
      - (mets|lance) un minuteur de {duree}
