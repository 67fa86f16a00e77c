# A small project in each language, with requests by feature. Model-written and model-labelled.
# A request is "text > value, value"; after "unlisted" come names that must not be taken for an entry.
en:
  on: "turn on [the] {device}"
  off: "turn off [the] {device}"
  lights: "turn on the (lights in the {room}|{room} lights)"
  diary: "(show|open) [me] the (calendar|diary) (of|for) {person}"
  device: [Floor Lamp, Blinds, Garden Torch, Wall Switches, Battery, Book Shelves, Tim's Fan, Speaker, Speakers]
  room: [Cellar, Nursery, Hall]
  person: [William, Williams, Martin, Edward, Stephen, Sarah, Jacobs]
  Singular and plural: [turn on the floor lamps > Floor Lamp, turn off the blind > Blinds, turn on the garden torches > Garden Torch, turn off the wall switch > Wall Switches, turn on the batteries > Battery, turn on the book shelf > Book Shelves, turn on tim's fans > Tim's Fan]
  Possessives: [show me william's calendar > William, Open Sarah’s diary. > Sarah, show williams's calendar > Williams, open martin's diary > Martin]
  Sound-alikes: [turn on the lights in the seller > Cellar, show the calendar of sara > Sarah]
  as heard: [turn on the speakers > Speakers, turn on the speaker > Speaker, show the calendar of williams > Williams]
  unlisted: [show the calendar of marta, show the calendar of edwards, turn on tom's fan, show me jacob's calendar, show me marta's calendar]
de:
  on: "(mach|schalte) (das|den|die) {device} [(im|in der) {room}] an"
  off: "(mach|schalte) (das|den|die) {device} aus"
  lights: "(mach|schalte) das (Licht (im|in der) {room}|{room}licht) an"
  diary: "(zeig|öffne) [mir] den Kalender von {person}"
  device: [Stehlampe, Rollladen, Ventilator, Steckdosen, Radio, Kleine Leuchte, Terrasse Heizung]
  room: [Garage, Bad, Badezimmer, Keller, Diele, Eingang, Großes Zimmer]
  person: [Andrea, Christian, Jonas, Lena, Meier, Philipp]
  Case endings: [mach das Licht im großen Zimmer an > Großes Zimmer]
  Singular and plural: [mach die Stehlampen an > Stehlampe, schalte die Steckdose aus > Steckdosen, mach die Ventilatoren aus > Ventilator, mach die kleinen Leuchten an > Kleine Leuchte]
  Possessives: [zeig mir Lenas Kalender > Lena, öffne Christians Kalender > Christian]
  Compounds: [mach das Garagenlicht an > Garage, schalte das Badezimmerlicht an > Badezimmer, mach das badlicht an > Bad, mach das Eingangslicht an > Eingang, mach das Dielen-Licht an > Diele, mach die Terrassenheizung an > Terrasse Heizung]
  Sound-alikes: [zeig den Kalender von Mayer > Meier, zeig den Kalender von Filip > Philipp, mach den Wentilator an > Ventilator]
  unlisted: [zeig den Kalender von Christiane, zeig den Kalender von Andreas, zeig mir Andreas Kalender, mach das Dachlicht an, mach das Kellertreppenlicht an]
nl:
  on: "(zet|doe) (de|het) {device} aan"
  off: "(zet|doe) (de|het) {device} uit"
  lights: "(zet|doe) (het licht in de {room}|het {room} licht|de {room} {device}) aan"
  diary: "(toon|open) de agenda van {person}"
  device: [Lamp, Gordijnen, Ventilator, Spot, Kraan, Groot Scherm]
  room: [Keuken, Woonkamer, Zolder, Gang, Bijkeuken]
  person: [Anna, Pieter, Thijs, Maud, Willem]
  Case endings: [zet het grote scherm aan > Groot Scherm]
  Singular and plural: [doe de lampen aan > Lamp, doe het gordijn uit > Gordijnen, zet de spots aan > Spot, zet de kranen uit > Kraan]
  Possessives: [toon Anna's agenda > Anna, open Pieters agenda > Pieter]
  Compounds: [doe het keukenlicht aan > Keuken, zet het woonkamerlicht aan > Woonkamer, "doe de zolderlamp aan > Zolder, Lamp", "zet de ganglampen aan > Gang, Lamp"]
  Sound-alikes: [toon de agenda van Teis > Thijs, toon de agenda van Mout > Maud]
  unlisted: [toon de agenda van Willems, toon de agenda van Anne, doe het kelderlicht aan]
fr:
  on: "allume (le|la|les) {device}"
  off: "éteins (le|la|les) {device}"
  lights: "allume la lumière dans (le|la) {room}"
  diary: "(montre|ouvre) le calendrier de {person}"
  device: [Volets, Lampe Rouge, Rideau, Radiateur]
  room: [Cuisine, Salon, Bureau]
  person: [Renaud, Françoise, Philippe, Marie, Jean]
  Singular and plural: [éteins le volet > Volets, allume les lampes rouges > Lampe Rouge, allume les rideaux > Rideau]
  Sound-alikes: [montre le calendrier de Renault > Renaud, allume la lumière dans le buro > Bureau]
  unlisted: [montre le calendrier de François, montre le calendrier de Mario, montre le calendrier de Jeanne]
es:
  on: "enciende (el|la|los|las) {device}"
  off: "apaga (el|la|los|las) {device}"
  lights: "pon la calefacción en (el|la) {room}"
  diary: "(muestra|abre) el calendario de {person}"
  device: [Luz Roja, Persianas, Ventilador, Altavoz]
  room: [Cocina, Salón, Pasillo]
  person: [Mario, Elena, Jiménez, Marco, Álvaro]
  Singular and plural: [enciende las luces rojas > Luz Roja, apaga la persiana > Persianas, apaga los ventiladores > Ventilador, enciende los altavoces > Altavoz]
  Sound-alikes: [abre el calendario de Helena > Elena, abre el calendario de Giménez > Jiménez, pon la calefacción en el pasiyo > Pasillo, enciende el bentilador > Ventilador]
  unlisted: [abre el calendario de María, abre el calendario de Marcos]
it:
  on: "accendi (il|la|i|le) {device}"
  off: "spegni (il|la|i|le) {device}"
  lights: "metti il riscaldamento in {room}"
  diary: "(mostra|apri) il calendario di {person}"
  device: [Lampada Rossa, Faretti, Ventilatore, Tapparella]
  room: [Cucina, Salotto, Ingresso]
  person: [Paolo, Chiara, Daniela, Giulia, Jacopo]
  Singular and plural: [accendi le lampade rosse > Lampada Rossa, spegni il faretto > Faretti, accendi i ventilatori > Ventilatore]
  Sound-alikes: [apri il calendario di Kiara > Chiara, apri il calendario di Iacopo > Jacopo]
  unlisted: [apri il calendario di Paola, apri il calendario di Daniele, apri il calendario di Giulio]
pt:
  on: "liga (o|a|os|as) {device}"
  off: "desliga (o|a|os|as) {device}"
  lights: "põe o aquecimento (no|na) {room}"
  diary: "(mostra|abre) a agenda de {person}"
  device: [Luz Azul, Cortinas, Portão, Ventilador, Chuveiro]
  room: [Cozinha, Terraço, Quarto]
  person: [Paulo, Luiza, Marco, Helena, Pedro]
  Singular and plural: [liga as luzes azuis > Luz Azul, desliga a cortina > Cortinas, liga os portões > Portão]
  Sound-alikes: [liga o xuveiro > Chuveiro, põe o aquecimento no terrasso > Terraço, abre a agenda de Elena > Helena]
  unlisted: [abre a agenda de Paula, abre a agenda de Marcos]
pl:
  on: "włącz {device}"
  off: "wyłącz {device}"
  lights: "(włącz|zapal) światło (w|na) {room}"
  diary: "(pokaż|otwórz) kalendarz {person}"
  device: [Zmywarka, Rolety, Lampka Nocna, Żelazko, Kamera, Kamery]
  room: [Ogród, Duży Pokój, Garaż, Korytarz, Piwnica, Biuro, Toaleta, Jadalnia]
  person: [Marek, Agnieszka, Paweł, Martin, Józef]
  Case endings: [włącz zmywarkę > Zmywarka, wyłącz lampkę nocną > Lampka Nocna, zapal światło w ogrodzie > Ogród, włącz światło w dużym pokoju > Duży Pokój, zapal światło w garażu > Garaż, zapal światło na korytarzu > Korytarz, zapal światło w piwnicy > Piwnica, włącz światło w biurze > Biuro, zapal światło w toalecie > Toaleta, zapal światło w jadalni > Jadalnia]
  Singular and plural: [włącz roletę > Rolety, wyłącz żelazka > Żelazko]
  Possessives: [pokaż kalendarz Marka > Marek, otwórz kalendarz Agnieszki > Agnieszka, pokaż kalendarz Pawła > Paweł]
  Sound-alikes: [włącz rzelazko > Żelazko, pokaż kalendarz Juzef > Józef]
  as heard: [włącz kamery > Kamery, włącz kamerę > Kamera]
  unlisted: [pokaż kalendarz Marty, pokaż kalendarz Marii, zapal światło w kuchni]
ru:
  on: "включи {device}"
  off: "выключи {device}"
  lights: "(включи|зажги) свет (в|на) {room}"
  diary: "(покажи|открой) календарь {person}"
  device: [Стиральная Машина, Шторы, Гирлянда, Вентилятор, Розетка]
  room: [Кухня, Гостиная, Коридор, Прихожая, Детская Комната, Гараж, Чердак]
  person: [Мария, Сергей, Павел, Мартин, Таня]
  Case endings: [включи стиральную машину > Стиральная Машина, выключи гирлянду > Гирлянда, включи свет на кухне > Кухня, зажги свет в гостиной > Гостиная, включи свет в прихожей > Прихожая, зажги свет в детской комнате > Детская Комната, включи свет на чердаке > Чердак]
  Singular and plural: [выключи штору > Шторы, включи вентиляторы > Вентилятор, выключи розетки > Розетка]
  Possessives: [покажи календарь Марии > Мария, открой календарь Сергея > Сергей, покажи календарь Павла > Павел]
  Sound-alikes: [включи свет в гараш > Гараж, включи винтилятор > Вентилятор]
  unlisted: [покажи календарь Марты, покажи календарь Тони, покажи календарь Тоня, зажги свет в спальне]
sv:
  on: "(sätt på|starta) {device}"
  off: "stäng av {device}"
  lights: "tänd (ljuset i {room}|{room} lampan)"
  diary: "(visa|öppna) kalendern för {person}"
  device: [Fläkt, Kaffebryggare, Gardiner, Element, Stor Skärm, Pump]
  room: [Kök, Sovrum, Hall, Källare, Stuga, Garage]
  person: [Erik, Karin, Kjell, Göran, Mat, Maria]
  Case endings: [starta fläkten > Fläkt, stäng av kaffebryggaren > Kaffebryggare, tänd ljuset i köket > Kök, tänd ljuset i sovrummet > Sovrum, tänd ljuset i stugan > Stuga, tänd ljuset i garaget > Garage, starta stora skärmen > Stor Skärm]
  Singular and plural: [stäng av gardinen > Gardiner, starta fläktarna > Fläkt, starta pumpar > Pump]
  Possessives: [visa Eriks kalender > Erik, öppna Karins kalender > Karin]
  Compounds: [tänd kökslampan > Kök, tänd sovrumslampan > Sovrum, tänd källarlampan > Källare, tänd hallampan > Hall]
  Sound-alikes: [visa kalendern för Jöran > Göran, visa kalendern för Tjell > Kjell]
  unlisted: [visa kalendern för Marie, visa kalendern för Erika, tänd vindslampan]
zh:
  on: "打开{device}"
  off: "关闭{device}"
  lights: "把{room}的灯打开"
  diary: "(显示|查看){person}的日历"
  device: [空调, 加湿器, 窗帘, 音乐盒]
  room: [书房, 主卧, 客厅]
  person: [张伟, 李静, 王芳]
  Sound-alikes: [打开加失器 > 加湿器, 把舒房的灯打开 > 书房, 查看章伟的日历 > 张伟, 打开空条 > 空调, 打开加思器 > 加湿器, 打开音月盒 > 音乐盒]
  unlisted: [查看张飞的日历, 把厨房的灯打开, 查看李青的日历]
ja:
  on: "{device}をつけて"
  off: "{device}を消して"
  lights: "{room}の電気をつけて"
  diary: "{person}の予定を(見せて|教えて)"
  device: [テレビ, ヒーター, せんぷうき, スピーカー, コンピューター]
  room: [リビング, キッチン, ろうか]
  person: [ゆうこ, けいた, さとう, かんた]
  Sound-alikes: [てれびをつけて > テレビ, センプーキをつけて > せんぷうき, ローカの電気をつけて > ろうか, ケータの予定を見せて > けいた, すぴいかあを消して > スピーカー, コンピュータをつけて > コンピューター]
  unlisted: [かとうの予定を見せて, けんたの予定を見せて, トイレの電気をつけて]
