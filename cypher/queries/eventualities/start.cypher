// Equation 2 is this fragment, one step for each relation, then the page. Each step has its own MATCH, so a self-loop
// can be traversed twice. The first step takes its type as a parameter, so two hops need one plan for each last type.
MATCH (node:Eventuality {id: $head}) USING INDEX SEEK node:Eventuality(id)
WITH node AS reached, 1.0 AS score
