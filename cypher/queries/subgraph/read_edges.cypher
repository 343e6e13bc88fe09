// The `limit` heaviest edges whose near end is among `ids`. Unless `far_ids` is null, their far end is among those.
UNWIND $ids AS id
MATCH (<<near>>:Eventuality {id: id})
USING INDEX SEEK <<near>>:Eventuality(id)
MATCH (head:Eventuality)-[e:<<types>>]->(tail:Eventuality)
WHERE $far_ids IS NULL OR <<far>>.id IN $far_ids
WITH head, e, tail, reduce(sum = 0.0, key IN $weight_keys | sum + coalesce(e[key], 0.0)) AS weight
WHERE weight > 0 AND weight >= $min_weight
WITH head, e, tail ORDER BY weight DESC, head.id, type(e), tail.id LIMIT $limit
RETURN collect([head.id, type(e), tail.id, [key IN $share_keys | e[key]]]) AS edges
