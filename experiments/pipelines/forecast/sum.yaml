name: sum
sources:
  sales:
    columns:
      id: bigint not null
      customer: varchar(16) not null
      quantity: int not null
      amount: decimal(12,2) not null
      note: varchar(60)
steps:
  valid: {from: sales, filter: quantity > 1}
  keyed: {from: valid, surrogate_key: {column: customer_sk, of: [customer]}}
  totals: {from: keyed, aggregate: {by: [customer_sk], values: {revenue: sum(amount)}}}
tables:
  revenue: {from: totals}
groups:
  default: {max_rows: 10000}
log:
  checkpoint_every: 1h
