# Every step that keeps state, a table that keeps a copy of its rows, two groups and a view.
name: shop
sources:
  customers:
    key: [id]
    columns: {id: int, email: varchar(40), tier: varchar(10), city: varchar(20), changed_at: timestamp}
  orders:
    key: [id]
    columns: {id: int, customer_id: int, channel: varchar(10), amount: "decimal(10,2)", weight: double, placed_at: timestamp}
  quotes:
    columns: {symbol: varchar(8), price: "decimal(8,2)", quoted_at: timestamp}
steps:
  member:
    from: customers
    dimension: {surrogate_key: customer_sk, time: changed_at, history: [tier], previous: [city]}
  one_email: {from: customers, unique: [email]}
  cities: {from: customers, distinct: [city]}
  checked: {from: orders, check: {positive: amount > 0}}
  keyed:
    from: checked
    lookup: {in: member, match: {customer_id: id}, at: placed_at, take: [customer_sk], missing: infer}
  numbered: {from: keyed, surrogate_key: {column: channel_sk, of: [channel]}}
  known: {from: checked, foreign_key: {in: customers, match: {customer_id: id}}}
  by_customer:
    from: checked
    aggregate:
      by: [customer_id]
      values:
        orders: count(*)
        revenue: sum(amount)
        mean: avg(amount)
        smallest: min(amount)
        largest: max(amount)
        weight: sum(weight)
        channels: count(distinct channel)
  with_totals: {from: customers, join: {with: by_customer, match: {id: customer_id}, kind: left}}
  by_channel: {from: checked, pivot: {by: [customer_id], value: sum(amount), for: channel, in: [web, store]}}
  moves: {from: quotes, lag: {by: [symbol], values: {last_price: price}}}
  hourly:
    from: quotes
    aggregate: {by: [symbol], window: {time: quoted_at, size: 1h, lateness: 30m}, values: {quotes: count(*), high: max(price)}}
tables:
  dim_customer: {from: member}
  by_email: {from: one_email, key: [email]}
  cities: {from: cities}
  fact_order: {from: numbered}
  known_order: {from: known}
  customer_totals: {from: with_totals}
  by_channel: {from: by_channel}
  moves: {from: moves, group: market}
  hourly: {from: hourly, group: market}
groups:
  market: {every: "${MARKET_EVERY:-0s}"}
views:
  revenue:
    sql: select channel, sum(amount) as revenue from fact_order group by channel
    partition: channel
