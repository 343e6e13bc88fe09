// Each of asergraph's nodes has two labels, so a third is a user's.
MATCH (node) WHERE NOT node:Asergraph OR size(labels(node)) > 2
RETURN labels(node) LIMIT 1
