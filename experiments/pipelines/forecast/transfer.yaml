name: transfer
sources:
  sales:
    columns:
      id: bigint not null
      customer: varchar(16) not null
      quantity: int not null
      amount: decimal(12,2) not null
      note: varchar(60)
tables:
  fact_sales: {from: sales}
groups:
  default: {max_rows: 10000}
log:
  checkpoint_every: 1h
