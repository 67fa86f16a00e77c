language: pl
slots:
  czas: {type: duration}
  stopnie: {type: temperature}
  danie: {}
  produkt: {}
  kawa: {values: [espresso, latte, cappuccino, americano], closed: true}
intents:
  minutnik:
    examples: |
      nastaw minutnik na [10 minut](czas)
      odliczaj [pięć minut](czas)
      minutnik na [pół godziny](czas)
      ustaw timer na [45 sekund](czas)
      daj znać za [20 minut](czas)
  ile_zostalo:
    examples: |
      ile czasu zostało
      ile jeszcze na minutniku
      sprawdź minutnik
      długo jeszcze
      kiedy zadzwoni minutnik
  piekarnik:
    examples: |
      rozgrzej piekarnik do [180 stopni](stopnie)
      ustaw piekarnik na [200 stopni](stopnie)
      piekarnik na [160 stopni](stopnie)
      nagrzej piekarnik do [220 stopni](stopnie)
      włącz piekarnik na [190 stopni](stopnie)
  piekarnik_stop:
    examples: |
      wyłącz piekarnik
      zgaś piekarnik
      koniec pieczenia
      zatrzymaj pieczenie
      piekarnik stop
  przepis:
    examples: |
      znajdź przepis na [pierogi](danie)
      jak zrobić [bigos](danie)
      przepis na [sernik](danie)
      chcę ugotować [żurek](danie)
      pokaż przepis na [placki ziemniaczane](danie)
  dalej:
    examples: |
      następny krok
      co dalej
      dalej
      przejdź do kolejnego kroku
      gotowe co teraz
  powtorz:
    examples: |
      powtórz
      jeszcze raz
      nie dosłyszałem
      przeczytaj to ponownie
      możesz powtórzyć ten krok
  skladniki:
    examples: |
      jakie są składniki
      czego potrzebuję
      przeczytaj listę składników
      co będzie potrzebne
      wymień składniki
  zakupy:
    examples: |
      dodaj [mleko](produkt) do listy zakupów
      dopisz [masło](produkt)
      trzeba kupić [jajka](produkt)
      wpisz [cukier puder](produkt) na listę
      dodaj do zakupów [pomidory](produkt)
  kawa:
    examples: |
      zrób [espresso](kawa)
      poproszę [latte](kawa)
      zaparz kawę
      mam ochotę na [cappuccino](kawa)
      przygotuj mi [americano](kawa)
  zmywarka:
    examples: |
      włącz zmywarkę
      uruchom zmywanie
      pozmywaj naczynia
      start zmywarki
      puść zmywarkę
  okap:
    examples: |
      włącz okap
      uruchom wyciąg
      za dużo dymu
      włącz wentylację
      okap start
