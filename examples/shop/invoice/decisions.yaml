# yaml-language-server: $schema=../../../schema/decisions.schema.json
description: The tax on an invoice from a seller in Germany.
include: [../shared/tax.yaml]
export: [tax due]

decisions:
  tax due:
    type: Money
    columns: { country: customer.country, business: customer.vat_id != null }
    table: |
      row            | country    | business || tax
      reverse charge | "FR"       | true     || 0  // the customer owes it
      consumer       | "FR"       | false    || tax(net, country)
      elsewhere      | "DE", "CH" | -        || tax(net, country)

examples:
  a French business pays no tax here:
    decision: tax due
    given: { net: 100, customer: { country: FR, vat_id: FR00123456789 } }
    expect: 0
  a French consumer does:
    decision: tax due
    given: { net: 100, customer: { country: FR } }
    expect: 20
