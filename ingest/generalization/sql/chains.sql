-- A noun phrase has no predicate, so its possessor takes part in no event.
CREATE TABLE participants AS
SELECT (row_number() OVER () - 1)::INTEGER AS participant, id, fields.noun, fields.cues
FROM (
    SELECT id, unnest(participants) AS fields
    FROM forms ANTI JOIN (SELECT id FROM nodes WHERE pattern = getvariable('noun_phrase_pattern')) USING (id)
    WHERE step = 0
);

CREATE VIEW participant_cues AS
SELECT participant, cue.* FROM (SELECT participant, unnest(cues) AS cue FROM participants);

CREATE TABLE vocabulary AS
SELECT word, (row_number() OVER (ORDER BY count(*) DESC, word) - 1)::INTEGER AS number
FROM (SELECT word FROM participant_cues UNION ALL SELECT noun FROM participants WHERE noun IS NOT NULL)
GROUP BY word QUALIFY number < getvariable('max_vocabulary_size');
