CREATE OR REPLACE TABLE relation_changes AS
SELECT head, type, tail, origin, citation, sum(amount) AS amount, sum(hedged_amount) AS hedged_amount,
    sum(sign)::BIGINT AS occurrence_count
FROM relations GROUP BY head, type, tail, origin, citation HAVING sum(amount) <> 0 OR sum(hedged_amount) <> 0;

-- An edge cannot exist in Neo4j if its head or tail is known to have had no edge of that type and direction.
CREATE OR REPLACE VIEW possibly_stored_edges AS
SELECT DISTINCT head, type, tail FROM relation_changes
LEFT JOIN old_edge_groups heads ON heads.id = head
LEFT JOIN old_edge_groups tails ON tails.id = tail
WHERE coalesce(list_contains(heads.edge_groups, 'out_' || type), true)
    AND coalesce(list_contains(tails.edge_groups, 'in_' || type), true);

DELETE FROM old_edges;
