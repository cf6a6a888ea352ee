# Orders as nested JSON: their items become rows, which are summed.
name: orders
sources:
  orders:
    columns: {id: bigint, customer_region: text, items: json}
steps:
  each: {from: orders, unnest: {array: items, as: item}}
  lines:
    from: each
    derive:
      category: json_value(item, '$.product.category')
      units: cast(json_value(item, '$.units') as int)
      price: cast(json_value(item, '$.price') as decimal(12,2))
  totals:
    from: lines
    aggregate:
      by: [customer_region, category]
      values: {items: count(*), units: sum(units), revenue: sum(units * price)}
tables:
  totals: {from: totals}
