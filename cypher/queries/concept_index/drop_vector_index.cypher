DROP INDEX meaning_vector IF EXISTS
