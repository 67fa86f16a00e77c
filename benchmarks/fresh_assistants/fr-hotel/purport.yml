language: fr
slots:
  heure: {type: time}
  plat: {}
  objet: {values: [[serviettes, serviette], [oreillers, oreiller], savon, [couverture, couvertures], peignoir], closed: true}
  personnes: {type: number}
  lieu: {}
intents:
  reveil:
    examples: |
      réveillez-moi à [7 heures](heure)
      je voudrais un réveil à [six heures trente](heure)
      mets un réveil pour [8h15](heure)
      réveil à [9 heures](heure)
      appelez-moi à [5 heures](heure) pour me réveiller
  commander:
    examples: |
      je voudrais commander une [omelette](plat)
      montez-moi un [club sandwich](plat)
      je prendrai une [soupe à l'oignon](plat)
      commande un [café](plat)
      un [thé vert](plat) en chambre s'il vous plaît
  fournitures:
    examples: |
      il me faut des [serviettes](objet)
      apportez un [oreiller](objet)
      je n'ai plus de [savon](objet)
      puis-je avoir une [couverture](objet)
      il manque un [peignoir](objet)
  menage:
    examples: |
      faites la chambre
      je voudrais le ménage
      vous pouvez nettoyer la chambre
      envoyez la femme de chambre
      ma chambre a besoin d'être nettoyée
  ne_pas_deranger:
    examples: |
      ne pas déranger
      je ne veux pas être dérangé
      active le mode ne pas déranger
      laissez-moi tranquille
      que personne ne frappe
  wifi:
    examples: |
      quel est le mot de passe du wifi
      comment me connecter à internet
      code wifi
      il y a du wifi
      le nom du réseau s'il vous plaît
  petit_dejeuner:
    examples: |
      à quelle heure est le petit déjeuner
      où est servi le petit déjeuner
      horaires du petit déjeuner
      le petit déjeuner finit quand
      jusqu'à quand peut-on déjeuner le matin
  taxi:
    examples: |
      appelez un taxi
      un taxi pour la [gare](lieu)
      je veux un taxi à [10 heures](heure)
      réservez une voiture pour [Orly](lieu)
      il me faut un taxi pour le [centre-ville](lieu)
  table:
    examples: |
      réservez une table pour [deux](personnes)
      une table pour [4](personnes) à [20 heures](heure)
      je voudrais dîner au restaurant
      réservation au restaurant pour [trois](personnes) personnes
      gardez-nous une table à [19h30](heure)
  depart_tardif:
    examples: |
      je voudrais partir plus tard
      départ tardif
      puis-je garder la chambre jusqu'à [14 heures](heure)
      repousser mon départ
      je peux libérer la chambre plus tard
  panne:
    examples: |
      la climatisation ne marche pas
      la télé est en panne
      il n'y a pas d'eau chaude
      la lampe est cassée
      la douche fuit
  facture:
    examples: |
      je voudrais ma facture
      combien je dois
      montrez-moi ma note
      quel est le montant de mon séjour
      envoyez-moi la facture
