language: zh
slots:
  singer: {values: [林晚舟, 许青禾, 纸飞船乐队]}
  song: {values: [雨巷来信, 南边的风铃, 半个夏天]}
  playlist: {values: [跑步, 睡前, 通勤], closed: true}
  vol: {type: number}
  length: {type: duration}
intents:
  play_singer:
    templates:
      - 播放{singer}的歌
  play_song:
    templates:
      - 播放歌曲{song}
  add_to_playlist:
    templates:
      - 把这首歌加到{playlist}歌单
  volume:
    templates:
      - 音量调到{vol}
  next:
    templates:
      - 下一首
  sleep_timer:
    templates:
      - "{length}后停止播放"
