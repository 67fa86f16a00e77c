language: zh
slots:
  room: {values: [客厅, 卧室, 厨房, 书房], closed: true}
  device: {values: [[灯, 电灯], [风扇, 电扇], 加湿器, 电视], closed: true}
  contact: {values: [林小禾, 周远帆, 陶阿姨]}
  item: {}
  degrees: {type: temperature}
  length: {type: duration}
intents:
  turn_on:
    examples:
      - 打开[客厅](room)的[灯](device)
      - 把[风扇](device)打开
      - 开一下[卧室](room)的[加湿器](device)
      - 打开[电视](device)
      - 把[书房](room)的[灯](device)打开
  set_temperature:
    examples:
      - 把空调调到[26度](degrees)
      - 空调设为[二十四度](degrees)
      - 温度调到[22度](degrees)
      - 把[卧室](room)的空调调到[25度](degrees)
      - 空调温度设置成[20度](degrees)
  call:
    examples:
      - 给[林小禾](contact)打电话
      - 打电话给[周远帆](contact)
      - 呼叫[陶阿姨](contact)
      - 拨打[林小禾](contact)的电话
      - 打给[周远帆](contact)
  add_item:
    examples:
      - 把[牛奶](item)加到购物清单
      - 购物清单加上[鸡蛋](item)
      - 添加[洗衣液](item)到购物清单
      - 在购物清单里加[大米](item)
      - 把[苹果](item)记到购物清单上
  timer:
    examples:
      - 设一个[十分钟](length)的计时器
      - 倒计时[5分钟](length)
      - 计时[30秒](length)
      - 定时[一小时](length)
      - 开始[二十分钟](length)倒计时
