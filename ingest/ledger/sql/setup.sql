-- Every join is written with its smaller input on the right, and views are streamed, not materialized.
SET disabled_optimizers = 'join_order, build_side_probe_side, common_subplan';
SET enable_progress_bar = false;
SET partitioned_write_flush_threshold = 100000;

-- Sums are decimals, so they do not depend on the order of additions and removals. Casts through text are exact.
CREATE TYPE amount AS DECIMAL(38, 22);
CREATE MACRO to_amount(x) AS x::VARCHAR::amount;
CREATE MACRO to_double(x) AS x::VARCHAR::DOUBLE;
CREATE MACRO format_amount(x) AS rtrim(rtrim(x::VARCHAR, '0'), '.');
CREATE MACRO apply_sign(sign, x) AS if(sign > 0, x, -x);

-- An imported row of frequency 0 gets the smallest amount, which keeps its node and is displayed as 0.
CREATE MACRO to_positive_amount(x) AS greatest(to_amount(x), '1e-22'::amount);
CREATE MACRO to_frequency(x) AS if(x < '1e-16'::amount, 0, to_double(x));

-- A shape is the parse of an eventuality, encoded as one value so that its occurrences can be counted.
CREATE MACRO encode_shape(negated, structure, pattern) AS concat(if(negated, 'negated', ''), ';', structure, ';', pattern);

CREATE MACRO parquet(files) AS TABLE FROM read_parquet(files, hive_partitioning = false);

-- The inputs of an aggregation. `sign` is 1 for an addition and -1 for a removal.
CREATE TABLE units (
    sign TINYINT, source VARCHAR, document VARCHAR, copy BIGINT, start BIGINT, part VARCHAR, origin VARCHAR, shard VARCHAR,
    metadata VARCHAR
);
CREATE TABLE imports (dataset VARCHAR, sign TINYINT);
