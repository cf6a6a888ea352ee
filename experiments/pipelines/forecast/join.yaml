name: join
sources:
  sales:
    columns:
      id: bigint not null
      customer: varchar(16) not null
      quantity: int not null
      amount: decimal(12,2) not null
      note: varchar(60)
  payments:
    columns:
      sale_id: bigint not null
      paid: decimal(12,2) not null
steps:
  paid_sales: {from: sales, join: {with: payments, match: {id: sale_id}}}
tables:
  fact_sales: {from: paid_sales}
groups:
  default: {max_rows: 10000}
log:
  checkpoint_every: 1h
