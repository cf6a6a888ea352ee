# Orders that keep changing, joined to their customers and summed.
name: updates
sources:
  customers:
    key: [id]
    columns: {id: bigint not null, region: varchar(12) not null}
  orders:
    key: [id]
    columns:
      id: bigint not null
      customer_id: bigint not null
      amount: decimal(12,2) not null
steps:
  placed:
    from: orders
    join: {with: customers, match: {customer_id: id}}
  by_region:
    from: placed
    aggregate: {by: [region], values: {revenue: sum(amount), placed_orders: count(*)}}
tables:
  fact_order: {from: placed}
  by_region: {from: by_region}
