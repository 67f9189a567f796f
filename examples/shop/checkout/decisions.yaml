# yaml-language-server: $schema=../../../schema/decisions.schema.json
description: What a customer pays at the checkout. The shipping rates are kept in a spreadsheet.
include: [../shared/tax.yaml]
export: [shipping, total]

decisions:
  shipping:
    description: The net price of sending the parcel.
    type: Money
    table: { file: rates.csv }
  total: goods + tax(goods, country) + shipping + tax(shipping, country)

examples:
  a light parcel at home:
    decision: total
    given: { goods: 95.1, country: DE, weight: 2 }
    expect: 119
