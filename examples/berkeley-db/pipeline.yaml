name: stock
sources:
  items:
    spool: spool/stock
    key: [id]
    format: {copybook: item.cpy}
steps:
  running_low:
    from: items
    filter: on_hand < 5
tables:
  items: {from: items}
  to_reorder: {from: running_low}
