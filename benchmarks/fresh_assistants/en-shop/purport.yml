language: en
slots:
  order: {type: number}
  product: {}
  size: {values: [small, medium, large, [extra large, xl]], closed: true}
  city: {values: [Leeds, Bristol, Glasgow, Cardiff]}
intents:
  track_order:
    examples: |
      where is my order
      track order [4412](order)
      has my parcel shipped
      when will order [9031](order) arrive
      delivery status
  cancel_order:
    examples: |
      cancel my order
      cancel order [5520](order)
      i don't want my order any more
      please stop order [1187](order)
      i ordered by mistake
  return_item:
    examples: |
      i want to return these [boots](product)
      how do i send something back
      start a return
      return the [rain jacket](product)
      can i get a returns label
  refund_status:
    examples: |
      where is my refund
      i haven't got my money back
      when will i be refunded
      refund status for order [7765](order)
      has my refund been paid
  check_stock:
    examples: |
      do you have [hiking socks](product) in stock
      is the [fleece](product) available in [large](size)
      have you got any [tents](product)
      do you sell [head torches](product)
      any [gloves](product) in [small](size)
  find_store:
    examples: |
      where is your nearest shop
      is there a store in [Leeds](city)
      find a branch
      address of the [Bristol](city) shop
      do you have a shop near [Cardiff](city)
  change_address:
    examples: |
      change my delivery address
      i've moved house
      update my address
      send it to a different address
      the address on my order is wrong
  reset_password:
    examples: |
      i forgot my password
      reset my password
      i can't log in
      my login doesn't work
      send me a password link
  shipping_cost:
    examples: |
      how much is delivery
      is shipping free
      what do you charge for postage
      cost of next day delivery
      delivery prices
  damaged_item:
    examples: |
      my [tent](product) arrived broken
      the parcel was damaged
      the zip on my [jacket](product) is faulty
      it came with a hole in it
      i received a defective item
  human:
    examples: |
      talk to a person
      i want to speak to an agent
      get me a human
      put me through to customer service
      operator
  goodbye:
    examples: |
      bye
      that's all thanks
      goodbye
      nothing else
      see you
