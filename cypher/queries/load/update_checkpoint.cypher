MATCH (checkpoint:AsergraphLedger {ledger: $ledger_id})
SET checkpoint += $properties
