# The corrected quotient is only shown in a table, so nothing can drift.
name: shares
sources:
  orders:
    key: [id]
    columns: {id: int, part: int, whole: int, budget: "decimal(12,2)", placed_at: instant}
steps:
  shared: {from: orders, derive: {share: "round(part / whole * budget, 2)"}}
tables:
  share: {from: shared}
