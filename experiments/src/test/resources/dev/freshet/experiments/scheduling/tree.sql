create view fact_supply as
    select * replace (digits(s_phone) as s_phone), ps_availqty * ps_supplycost as total_cost
    from partsupp join part on ps_partkey = p_partkey join supplier on ps_suppkey = s_suppkey where kept(ps_partkey);
create view by_supplier_and_part as
    select ps_suppkey, ps_partkey, max(total_cost) as dearest, min(total_cost) as cheapest from fact_supply group by all;
