# No corrected default changes what these steps mean.
name: untouched
log: {checkpoint_every: 1h}
sources:
  sales:
    key: [id]
    columns: {id: int, shop: int, item: varchar(8), amount: "decimal(8,2)", units: int, sold_at: instant}
  prices:
    key: [shop, item]
    columns: {shop: int, item: varchar(8), price: "decimal(8,2)"}
steps:
  priced: {from: sales, join: {with: prices, match: {shop: shop, item: item}, kind: left}}
  total: {from: priced, aggregate: {values: {dearest: max(amount / units), listed: sum(price)}}}
  daily: {from: sales, aggregate: {window: {time: sold_at, size: 1d, lateness: 0s}, values: {n: count(*)}}}
tables:
  total: {from: total}
  daily: {from: daily}
