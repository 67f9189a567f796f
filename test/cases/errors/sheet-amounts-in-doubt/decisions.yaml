decisions:
  alerts:
    table: { file: alerts.csv }
  discounts:
    table: { file: discounts.csv }
  taxes:
    type: Share
    table: { file: taxes.csv }
  fees:
    table: { file: fees.csv }
