# Numbered rows, straight into one table.
name: ticks
sources:
  ticks:
    columns:
      id: bigint not null
      account: int not null
      amount: decimal(12,2) not null
tables:
  tick: {from: ticks, key: [id]}
