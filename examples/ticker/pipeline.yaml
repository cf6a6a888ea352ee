# Two standing questions about a stream of stock quotes, from Alberto Lerner's talk on Metis (2004).
# With something that takes POST requests at $WEBHOOK:
#   ./freshet load examples/ticker/pipeline.yaml quotes=examples/ticker/quotes.csv
name: ticker

sources:
  quotes:
    columns:
      quoted_at: timestamp not null
      symbol: varchar(8) not null
      price: decimal(10,2) not null
      volume: int not null

steps:
  # Has ImClone fallen by more than five cents from one quote to the next?
  with_previous:
    from: quotes
    lag: {by: [symbol], values: {previous_price: price}}
  imclone_drops:
    from: with_previous
    filter: symbol = 'IMCL' and previous_price - price > 0.05

  # Is Microsoft quoted below its volume-weighted price of the minute before?
  timed:
    from: quotes
    derive:
      minute: date_trunc('minute', quoted_at)
      minute_before: date_trunc('minute', quoted_at) - interval '1' minute
  by_minute:
    from: timed
    aggregate:
      by: [symbol, minute]
      values: {turnover: sum(price * volume), shares: sum(volume)}
  weighted:
    from: by_minute
    derive: {weighted_price: "turnover / nullif(shares, 0)"}
  compared:
    from: timed
    lookup: {in: weighted, match: {symbol: symbol, minute_before: minute}, take: [weighted_price], missing: keep}
  microsoft_below:
    from: compared
    filter: symbol = 'MSFT' and weighted_price > price

tables:
  quote: {from: quotes}
  price_by_minute: {from: weighted}

alerts:
  imclone_drop:
    from: imclone_drops
    webhook: ${WEBHOOK}
  microsoft_below_average:
    from: microsoft_below
    webhook: ${WEBHOOK}
