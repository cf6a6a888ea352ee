create table customer_file (id bigint not null, region string not null, arrival as proctime())
with ('connector' = 'filesystem', 'path' = '${customers}', 'format' = 'csv');

create table order_file (id bigint not null, customer_id bigint, amount decimal(12,2), arrival as proctime())
with ('connector' = 'filesystem', 'path' = '${orders}', 'format' = 'csv');

create view customers as select id, region
from (select *, row_number() over (partition by id order by arrival desc) as age from customer_file) where age = 1;

create view orders as select id, customer_id, amount
from (select *, row_number() over (partition by id order by arrival desc) as age from order_file) where age = 1;

create view placed as
select orders.id, customer_id, amount, region from orders join customers on customer_id = customers.id;

create table fact_order (id bigint primary key not enforced, customer_id bigint, amount decimal(12,2), region string)
with (${jdbc}, 'table-name' = 'fact_order');

create table by_region (region string primary key not enforced, revenue decimal(38,2), placed_orders bigint)
with (${jdbc}, 'table-name' = 'by_region');

insert into fact_order select * from placed;
insert into by_region select region, sum(amount), count(*) from placed group by region;
