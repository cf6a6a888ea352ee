create view fact_lineitem as from clean_lineitem('lineitem');
create view by_part_and_status as
    select l_partkey, l_linestatus, sum(profit) as profit, sum(l_extendedprice) as price
    from fact_lineitem where l_returnflag <> 'R' group by all;
create view by_part as
    select l_partkey, sum(profit) as profit, sum(l_extendedprice) as price
    from fact_lineitem where l_returnflag <> 'R' and l_linestatus = 'F' group by all;
