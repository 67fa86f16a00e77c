language: nl
slots:
  rekening: {values: [betaalrekening, spaarrekening, [vakantiepot, vakantiepotje]], closed: true}
  persoon: {values: [Femke Dorhout, Joris, Sanne Velder, Wietse]}
  bedrag: {type: number}
intents:
  saldo:
    examples:
      - wat is het saldo van mijn [betaalrekening](rekening)
      - hoeveel staat er op de [spaarrekening](rekening)
      - saldo [vakantiepot](rekening)
  betalen:
    examples:
      - maak [20](bedrag) euro over naar [Joris](persoon)
      - betaal [Sanne Velder](persoon) [15](bedrag) euro
      - stuur [50](bedrag) euro naar [Wietse](persoon)
  verplaatsen:
    templates:
      - zet {bedrag} euro van (de|mijn) {rekening:van} naar (de|mijn) {rekening:naar}
  pas_blokkeren:
    examples: [blokkeer mijn pas, ik wil mijn pinpas blokkeren, pas blokkeren]
  limiet:
    examples:
      - zet mijn daglimiet op [500](bedrag) euro
      - wijzig de limiet naar [250](bedrag) euro
      - daglimiet [1000](bedrag) euro
