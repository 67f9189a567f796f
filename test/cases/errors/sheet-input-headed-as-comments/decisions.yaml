decisions:
  refund:
    table: { file: refunds.csv }
  marked:
    table: { file: marked.csv, input: Remark }
