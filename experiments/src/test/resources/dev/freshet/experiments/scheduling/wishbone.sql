create view fact_order as
    select * replace (date_key(o_orderdate) as o_orderdate, euros(o_totalprice) as o_totalprice, digits(c_phone) as c_phone)
    from orders join customer on o_custkey = c_custkey where kept(c_custkey);
create view by_nation_and_day as
    select c_nationkey, o_orderdate, sum(o_totalprice) as total, max(o_totalprice) as largest from fact_order group by all;
create view by_nation as
    select c_nationkey, sum(o_totalprice) as total, max(o_totalprice) as largest from fact_order group by all;
