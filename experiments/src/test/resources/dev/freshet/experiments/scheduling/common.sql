-- What several workflows need. A workflow's own file defines a view for each of its tables.
create macro kept(key) as key % 100 < 100 * getvariable('selectivity');
create macro date_key(day) as strftime(day, '%Y%m%d')::int;
create macro euros(dollars) as round(dollars * 0.75, 2);
create macro digits(phone) as regexp_replace(phone, '\D', '', 'g');
-- DuckDB's own avg is a double. This one is exact for positive values, and rounds to six places.
create macro exact_avg(x) as (((sum(x) * 2000000)::hugeint + count(x)) // (2 * count(x)))::bigint * 0.000001;

create macro clean_lineitem(source) as table
    select * replace (
            date_key(l_shipdate) as l_shipdate, date_key(l_receiptdate) as l_receiptdate,
            euros(l_extendedprice) as l_extendedprice, euros(l_discount) as l_discount, euros(l_tax) as l_tax),
        euros(l_extendedprice - l_tax - l_discount) as profit
    from query_table(source) where kept(l_orderkey);
