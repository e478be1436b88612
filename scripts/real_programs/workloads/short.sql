-- A short run through SQLite's parser, planner and B-trees, for the native audit.
create table t(a integer primary key, b text, c real);
with recursive n(i) as (select 1 union all select i+1 from n where i<50) insert into t select i, 'v'||(i*7%13), i/3.0 from n;
create index tb on t(b);
select b, count(*), sum(c) from t group by b order by 2 desc, 1 limit 3;
update t set c = c*2 where a%5=0; delete from t where a>45;
select x.a, y.b from t x join t y on x.a=y.a+1 where x.b like 'v1%' limit 2;
