SHOW INDEXES YIELD name, owningConstraint, createStatement
WHERE owningConstraint IS NULL
RETURN name, createStatement
