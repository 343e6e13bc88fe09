CREATE TABLE concept_edges AS
SELECT head, type, tail, coalesce(slots, []) AS slots, sum(weight)::DOUBLE AS weight, count(*) AS size
FROM instance_edges LEFT JOIN alignments USING (head_people, tail_people, tail_may_lead)
GROUP BY ALL
HAVING getvariable('keep_all') OR count(*) > 1 OR bool_or(is_required);

-- "PersonX eat" needs the variant "PersonY eat" where its subject is not the head's PersonX.
CREATE TABLE renumbered_tails AS
SELECT DISTINCT key, slots, text FROM concept_edges JOIN concepts ON key = tail WHERE slots <> [];

-- Python fills it from `renumbered_tails`.
CREATE TABLE variants (key UBIGINT, slots TINYINT[], canonical_text VARCHAR, id VARCHAR, text VARCHAR);
