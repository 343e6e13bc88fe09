// Find an eventuality by its words
CALL db.index.fulltext.queryNodes('eventuality_words', 'hungry') YIELD node
RETURN node.name AS name, node.text AS text, node.id AS id, node.frequency AS frequency
ORDER BY frequency DESC LIMIT 25;

// Draw a neighborhood
MATCH (node:Eventuality {text: 'i be hungry'})-[edge:!Co_Occurrence]-(other:Eventuality)
RETURN node, edge, other ORDER BY edge.weight DESC LIMIT 25;

// Results with their probabilities
MATCH (:Eventuality {text: 'i be hungry'})-[edge:Result]->(tail:Eventuality)
WITH collect([tail.name, edge.weight]) AS tails, sum(edge.weight) AS total
UNWIND tails AS tail
RETURN tail[0] AS name, tail[1] / total AS probability ORDER BY probability DESC LIMIT 25;

// Causes of an eventuality
MATCH (effect:Eventuality {text: 'i be hungry'})
CALL (effect) {
  MATCH (effect)-[edge:Reason]->(cause) RETURN cause, edge
  UNION
  MATCH (effect)<-[edge:Result]-(cause) RETURN cause, edge
}
RETURN cause.name AS name, sum(edge.weight) AS weight ORDER BY weight DESC LIMIT 25;

// Draw chains of consequences
MATCH chain = (:Eventuality {text: 'i skip breakfast'})-[:Result|Precedence]->{2,3}(:Eventuality)
RETURN chain LIMIT 25;

// Draw the shortest path
MATCH (head:Eventuality {text: 'i skip breakfast'}), (tail:Eventuality {text: 'i have lunch'})
MATCH route = shortestPath((head)-[:Result|Precedence*..6]->(tail))
RETURN route;

// Read the sentences behind an edge
MATCH (:Eventuality {text: 'i be hungry'})-[edge:Result]->(:Eventuality {text: 'i have lunch'})
UNWIND edge.evidence AS citation
MATCH (passage:Passage {id: split(citation, ' ')[2]})
RETURN passage.text AS sentence, passage.source AS source, passage.document AS document LIMIT 25;

// The most frequent causes
MATCH (cause:Eventuality)-[edge:Result]->(effect:Eventuality)
RETURN cause.name AS cause, effect.name AS effect, edge.weight AS weight ORDER BY weight DESC LIMIT 25;

// Results of negated eventualities
MATCH (cause:Eventuality {negated: true})-[edge:Result]->(effect:Eventuality)
RETURN cause.name AS cause, effect.name AS effect, edge.weight AS weight ORDER BY weight DESC LIMIT 25;

// Draw causal constructions
MATCH (head:Eventuality)-[edge:Result|Reason]->(tail:Eventuality) WHERE edge.weight_construction > 0
RETURN head, edge, tail ORDER BY edge.weight_construction DESC LIMIT 25;

// Draw entailment rules
MATCH (premise:Predicate {reversed: false})-[rule:Entails]->(hypothesis:Predicate)
RETURN premise, rule, hypothesis ORDER BY rule.score DESC LIMIT 25;
