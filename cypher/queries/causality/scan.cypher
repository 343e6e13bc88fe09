// Reads only the index. select_documents, if there is a filter, and rank follow.
MATCH (mention:RelationMention) USING INDEX mention:RelationMention(<<role>>, document_key)
WHERE mention.<<role>> IS NOT NULL AND mention.document_key IS NOT NULL
WITH mention.<<role>> AS node_id, mention.document_key AS document_key
