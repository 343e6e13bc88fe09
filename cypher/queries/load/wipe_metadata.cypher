// Runs before the rest of a wipe, so that partly deleted derived data is never taken as complete.
MATCH (node:Asergraph&(AsergraphIndex|AsergraphRules))
DETACH DELETE node
