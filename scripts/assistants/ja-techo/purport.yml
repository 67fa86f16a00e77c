language: ja
slots:
  item: {}
  person: {values: [森川ひなた, 蓮見さん, 久保寺, タクミ]}
  length: {type: duration}
  list: {values: [買い物, やること, 持ち物], closed: true}
intents:
  add_item:
    examples:
      - "[買い物](list)リストに[牛乳](item)を追加して"
      - "[洗濯](item)を[やること](list)リストに入れて"
      - "[持ち物](list)リストに[傘](item)を追加"
  read_list:
    examples:
      - "[買い物](list)リストを読んで"
      - "[やること](list)リストに何がある"
      - "[持ち物](list)リストを教えて"
  timer:
    examples:
      - "[3分](length)のタイマーをセットして"
      - タイマー[10分](length)
      - "[30秒](length)のタイマーをかけて"
  call:
    examples:
      - "[蓮見さん](person)に電話して"
      - "[タクミ](person)に電話をかけて"
      - "[森川ひなた](person)に発信"
  schedule:
    examples: [今日の予定は, 今日の予定を教えて, 今日のスケジュールを読んで]
