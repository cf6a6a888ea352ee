create view fact_supply as
    select * replace (digits(s_phone) as s_phone), ps_availqty * ps_supplycost as total_cost
    from partsupp join supplier on ps_suppkey = s_suppkey where kept(ps_partkey);
create view by_nation_and_part as
    select s_nationkey, ps_partkey, max(ps_supplycost) as dearest, min(ps_supplycost) as cheapest
    from fact_supply group by all;
create view by_part as
    select ps_partkey, max(ps_supplycost) as dearest, min(ps_supplycost) as cheapest from fact_supply group by all;
create view by_nation_and_supplier as
    select s_nationkey, ps_suppkey, sum(total_cost) as total_cost from fact_supply group by all;
create view by_supplier as select ps_suppkey, sum(total_cost) as total_cost from fact_supply group by all;
