INSERT INTO node_amounts
SELECT head, 'sum', concat('out_', type, '_', origin), sum(amount), NULL
FROM relations GROUP BY head, type, origin HAVING sum(amount) <> 0;

INSERT INTO node_amounts
SELECT tail, 'sum', concat('in_', type, '_', origin), sum(amount), NULL
FROM incoming_relations GROUP BY tail, type, origin HAVING sum(amount) <> 0;

DELETE FROM old_nodes;
