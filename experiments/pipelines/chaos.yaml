name: chaos
warehouse:
  url: ${WAREHOUSE_URL}
  services: ${SERVICES_URL}
sources:
  sales:      # no key, so nothing but the protocol keeps a row from doubling
    columns: {till: int not null, receipt: int not null, line: int not null, amount: bigint not null, note: text}
  accounts:   # updated and deleted
    key: [till, account]
    columns: {till: int not null, account: int not null, balance: bigint}
  tills:      # every transaction says here how many sales its till has made in all
    key: [till]
    columns: {till: int not null, receipts: int not null, sales: bigint not null}
steps:
  sales_by_till:
    from: sales
    aggregate: {by: [till], values: {sales: count(*), amount: sum(amount)}}
  accounts_by_till:
    from: accounts
    aggregate: {by: [till], values: {accounts: count(*), balance: sum(balance)}}
  first_lines: {from: sales, filter: line = 1}
  receipts: {from: first_lines, select: [till, receipt]}
tables:
  sale: {from: sales}
  account: {from: accounts}
  till: {from: tills}
  sale_total: {from: sales_by_till}
  account_total: {from: accounts_by_till}
  receipt: {from: receipts, group: paced}
groups:
  default: {max_rows: 500}
  paced: {every: 700ms}     # so that a restart finds the groups at different positions
log: {max_size: 8MiB, checkpoint_every: 500ms}
