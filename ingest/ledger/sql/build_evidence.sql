-- Lists the first `max_citations` citations of each edge, in descending order, and counts them all.
-- A row of `edge_citations` with a null citation counts occurrences that are known not to be among the first.
CREATE OR REPLACE TABLE truncated_edges AS
SELECT head, type, tail, sum(occurrence_count)::BIGINT AS citation_count
FROM edge_citations GROUP BY ALL HAVING sum(occurrence_count) > getvariable('max_citations');

CREATE OR REPLACE VIEW citation_occurrences AS
SELECT head, type, tail, unnest(repeat([citation], occurrence_count)) AS citation
FROM edge_citations WHERE citation IS NOT NULL AND occurrence_count > 0;

CREATE OR REPLACE VIEW edge_evidence AS
WITH listed AS (
    FROM citation_occurrences ANTI JOIN truncated_edges USING (head, type, tail)
    UNION ALL
    FROM citation_occurrences SEMI JOIN truncated_edges USING (head, type, tail)
    QUALIFY row_number() OVER (PARTITION BY head, type, tail ORDER BY citation DESC) <= getvariable('max_citations')
)
SELECT head, type, tail, evidence, citation_count
FROM (SELECT head, type, tail, list_reverse_sort(list(citation)) AS evidence FROM listed GROUP BY head, type, tail)
LEFT JOIN truncated_edges USING (head, type, tail);
