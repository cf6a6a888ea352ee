name: kiosk
sources:
  sales:
    columns: {item: varchar(20) not null, cents: int not null}
steps:
  takings:
    from: sales
    aggregate: {by: [item], values: {cents: sum(cents)}}
tables:
  takings: {from: takings}
