# yaml-language-server: $schema=../../../schema/decisions.schema.json
include: [money.json]

functions:
  tax:
    description: The value added tax on a net amount.
    parameters: { net: Money, country: Country }
    type: Money
    table: |
      row     | country || tax
      germany | "DE"    || net * 0.19
      france  | "FR"    || net * 0.20
      export  | "CH"    || 0

examples:
  tax is rounded to the cent: { decision: tax, given: { net: 9.99, country: DE }, expect: 1.9 }
  tax in France: { decision: tax, given: { net: 100, country: FR }, expect: 20 }

invariants:
  tax is never more than the amount:
    for: { amount: Money, where: Country }
    claim: tax(amount, where) <= amount
