-- The eventualities that have a discourse edge, with the weights of those edges scaled by the salience of their types.
CREATE TABLE node_salience AS
SELECT node, sum(weight::DOUBLE * salience).round(6) AS salience
FROM (
    SELECT unnest([head, tail]) AS node, weight, salience FROM edges JOIN relation_types USING (type) WHERE is_discourse
)
GROUP BY node;
