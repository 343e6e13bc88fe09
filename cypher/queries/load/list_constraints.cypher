SHOW CONSTRAINTS YIELD name, createStatement
