# yaml-language-server: $schema=../../schema/decisions.schema.json
description: What a shopping cart costs after its discounts.

functions:
  discount rate:
    parameters: { category: null, quantity: null }
    hit: FIRST
    table: |
      row   | category | quantity || rate
      books | "books"  | >= 3     || 0.15
      bulk  | -        | >= 10    || 0.10
      none  | -        | -        || 0

decisions:
  subtotal: sum(for item in items return item.price * item.quantity)

  discounts: >
    for item in items return {
      sku: item.sku,
      off: decimal(item.price * item.quantity * discount rate(item.category, item.quantity), 2)
    }

  gift:
    description: With three lines or more, one piece of the cheapest is free.
    expression: if count(items) >= 3 then sort(items, function(a, b) a.price < b.price)[1].price else 0

  coupon value:
    table: |
      row       | upper case(trim(coupon)) | subtotal || off
      welcome   | "WELCOME10"              | >= 50    || decimal(subtotal * 0.10, 2)
      otherwise | -                        | -        || 0

  total: max(0, subtotal - sum(discounts.off) - gift - coupon value)

examples:
  # 3 x 12.99 is 38.97, and 15% of that is 5.8455.
  three books:
    decision: discounts
    given: { items: [&books { sku: BK-1, category: books, price: 12.99, quantity: 3 }] }
    expect: [{ sku: BK-1, off: 5.85 }]
  a coupon needs an order of 50:
    decision: total
    given: { items: [*books], coupon: WELCOME10 }
    expect: 33.12
  # 38.97 + 15 + 24 is 77.97. Off go 5.85 and 1.50, one pen at 1.50, and 7.80 for the coupon.
  every discount at once:
    decision: total
    given:
      items:
        - *books
        - { sku: PEN-2, category: office, price: 1.5, quantity: 10 }
        - { sku: MUG, category: kitchen, price: 24, quantity: 1 }
      coupon: " Welcome10"
    expect: 61.32

invariants:
  a coupon never takes off more than the order is worth: coupon value <= subtotal
