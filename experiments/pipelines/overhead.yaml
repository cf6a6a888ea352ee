name: overhead
sources:
  from_c:
    spool: ${SPOOL}
    key: [id]
    format: {copybook: ../../examples/berkeley-db/item.cpy}
  from_java:
    key: [id]
    columns: {id: int, on_hand: int, movements: int, name: varchar(52)}
tables:
  from_c: {from: from_c}
  from_java: {from: from_java}
