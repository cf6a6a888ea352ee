name: bounds
sources:
  events:
    columns: {sender: int not null, id: bigint not null, payload: text not null}
  balances:
    key: [id]
    columns: {id: bigint not null, bucket: int not null, amount: bigint not null}
steps:
  events_by_sender:
    from: events
    aggregate: {by: [sender], values: {events: count(*)}}
  balances_by_bucket:
    from: balances
    aggregate: {by: [bucket], values: {balances: count(*), amount: sum(amount)}}
tables:
  event: {from: events, key: [sender, id]}
  event_total: {from: events_by_sender}
  balance_total: {from: balances_by_bucket}
