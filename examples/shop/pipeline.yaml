# The pipeline of `freshet demo`. To load the sample file through it:
#   ./freshet load examples/shop/pipeline.yaml orders=examples/shop/orders.csv
name: shop

sources:
  orders:
    key: [id]                      # a row replaces the last one with its id
    columns:
      id: bigint not null
      region: varchar(10) not null
      product: varchar(20) not null
      quantity: int not null
      unit_price: decimal(10,2) not null
      status: varchar(10) not null

steps:
  checked:
    from: orders
    check: {some_quantity: quantity > 0}
  priced:
    from: checked
    derive: {amount: quantity * unit_price}
  by_region:
    from: priced
    aggregate:
      by: [region]
      values: {revenue: sum(amount), orders: count(*)}
  shipped:
    from: priced
    filter: status = 'shipped'
  by_product:
    from: shipped
    aggregate:
      by: [product]
      values: {units: sum(quantity), largest_order: max(quantity)}

tables:
  fact_order: {from: priced}
  revenue_by_region: {from: by_region}
  shipped_by_product: {from: by_product}

tests:                             # ./freshet test examples/shop/pipeline.yaml
  a changed order counts once, and an empty one not at all:
    given:
      orders:
        - {id: 1, region: north, product: mug, quantity: 2, unit_price: 4.75, status: placed}
        - {id: 1, region: south, product: mug, quantity: 4, unit_price: 4.75, status: shipped}
        - {id: 2, region: north, product: mug, quantity: 0, unit_price: 4.75, status: placed}
    expect:
      revenue_by_region: [{region: south, revenue: 19.00, orders: 1}]
      shipped_by_product: [{product: mug, units: 4}]
    rejects: 1
