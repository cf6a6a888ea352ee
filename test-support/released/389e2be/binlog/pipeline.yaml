# A table with a key and one without, both followed in one binlog.
name: binlog
sources:
  items:
    key: [id]
    columns: {id: int, qty: int, name: varchar(20)}
    mysql: {url: "${SOURCE_URL}"}
  visits:
    columns: {page: varchar(20)}
    mysql: {url: "${SOURCE_URL}"}
steps:
  stock: {from: items, aggregate: {by: [], values: {qty: sum(qty)}}}
tables:
  items: {from: items}
  visits: {from: visits}
  stock: {from: stock}
