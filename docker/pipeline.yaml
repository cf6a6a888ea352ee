# The agent, the staging area and the table services all read this file. Each is given only the variables that it needs.
name: shop

warehouse:
  url: ${WAREHOUSE_URL}
  user: freshet
  password: ${WAREHOUSE_PASSWORD}
  services: ${SERVICES_URL}

sources:
  orders:
    mysql:
      url: ${SOURCE_URL}
      user: freshet
      password: ${SOURCE_PASSWORD}
      table: orders
    key: [id]
    columns:
      id: bigint not null
      region: varchar(10) not null
      amount: decimal(10,2) not null

steps:
  by_region:
    from: orders
    aggregate:
      by: [region]
      values: {revenue: sum(amount), orders: count(*)}

tables:
  fact_order: {from: orders}
  revenue_by_region: {from: by_region}
