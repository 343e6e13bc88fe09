// One `degrees` fragment for each relation type follows.
MATCH (node:Eventuality {id: $id})
RETURN properties(node) AS properties, []
