# Each of these steps relies on a default that has since been corrected.
name: defaults
timezone: Europe/Berlin
sources:
  orders:
    key: [id]
    columns: {id: int, part: int, whole: int, budget: "decimal(12,2)", placed_at: instant}
  clicks:
    columns: {at: timestamp}
steps:
  shared: {from: orders, derive: {share: "round(part / whole * budget, 2)"}}
  checked: {from: shared, check: {funded: budget > 0}}
  total: {from: checked, aggregate: {values: {shares: sum(share)}}}
  daily: {from: orders, aggregate: {window: {time: placed_at, size: 1d, lateness: 30d}, values: {n: count(*)}}}
  hourly: {from: clicks, aggregate: {window: {time: at, size: 1h}, values: {n: count(*)}}}
tables:
  total: {from: total}
  daily: {from: daily}
  hourly: {from: hourly}
