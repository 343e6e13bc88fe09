CREATE TABLE edge_citations AS
SELECT head, type, tail, citation, count(*) AS occurrence_count
FROM all_relations SEMI JOIN selected_edges USING (head, type, tail)
WHERE citation IS NOT NULL GROUP BY ALL;
