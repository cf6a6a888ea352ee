-- Surrogate keys count in order of arrival, and TPC-H's files are sorted by key.
create view fact_lineitem as
    from clean_lineitem('lineitem')
    join (select p_partkey, row_number() over (order by p_partkey) as part_sk from part) on l_partkey = p_partkey
    join (select s_suppkey, row_number() over (order by s_suppkey) as supplier_sk from supplier) on l_suppkey = s_suppkey
    join (select o_orderkey, row_number() over (order by o_orderkey) as order_sk from orders) on l_orderkey = o_orderkey;
