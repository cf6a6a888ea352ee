create view fact_lineitem as from clean_lineitem('lineitem');
create view returns_by_part as
    select l_partkey, l_linestatus, sum(profit) as profit, sum(l_extendedprice) as price
    from fact_lineitem where l_returnflag = 'R' group by all;
create view by_status as
    select l_linestatus, sum(profit) as profit, sum(l_extendedprice) as price from fact_lineitem group by all;
create view by_part_and_supplier as
    select l_partkey, l_suppkey, sum(profit) as profit, exact_avg(l_discount) as discount
    from fact_lineitem group by l_partkey, l_suppkey;
create view undiscounted_by_part as
    select l_partkey, l_linestatus, exact_avg(profit) as profit, exact_avg(l_extendedprice) as price
    from fact_lineitem where l_discount = 0 group by l_partkey, l_linestatus;
