CREATE INDEX concept_id IF NOT EXISTS FOR (n:Concept) ON (n.id);
CREATE INDEX meaning_id IF NOT EXISTS FOR (n:Meaning) ON (n.id)
