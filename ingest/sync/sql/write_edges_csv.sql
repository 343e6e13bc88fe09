-- This order makes a node's edges of one type contiguous in the store, so expanding them reads few pages.
COPY (
    SELECT head AS ":START_ID", tail AS ":END_ID", type AS ":TYPE",
        COLUMNS('^(weight$|weight_.*|hedged_.*)') AS "\1:double",
        if(ranked, head, NULL) AS head, if(ranked, tail, NULL) AS tail, if(ranked, -weight, NULL) AS "rank:double",
        tally, array_to_string(evidence, ';') AS "evidence:string[]", citation_count AS "citation_count:long"
    FROM planned_edges ORDER BY planned_edges.head, type
) TO (getvariable('directory') || '/edges' || getvariable('suffix')) (FORMAT csv);
