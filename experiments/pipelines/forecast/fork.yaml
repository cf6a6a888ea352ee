name: fork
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
  large: {from: valid, filter: amount >= 20}
  keyed: {from: large, surrogate_key: {column: customer_sk, of: [customer]}}
  totals: {from: keyed, aggregate: {by: [quantity], values: {revenue: sum(amount)}}}
tables:
  fact_sales: {from: keyed}
  revenue: {from: totals}
groups:
  default: {max_rows: 10000}
log:
  checkpoint_every: 1h
