UNWIND $node_ids AS node_id
CALL (node_id) {
  MATCH (mention:RelationMention) USING INDEX SEEK mention:RelationMention(<<role>>, document_key)
  WHERE mention.<<role>> = node_id AND mention.document_key IS NOT NULL
  WITH mention, mention.document_key AS document_key WHERE {{is_selected}}
  RETURN mention, document_key ORDER BY document_key, mention.id LIMIT $limit
}
RETURN collect([
  mention.cause, mention.effect, mention.type, mention.origin, mention.confidence, mention.hedged, document_key,
  mention.passage
]) AS statements
