CREATE INDEX ranked_<<type>> IF NOT EXISTS FOR ()-[e:<<type>>]-() ON (e.head, e.rank, e.tail);

CREATE INDEX ranked_incoming_<<type>> IF NOT EXISTS FOR ()-[e:<<type>>]-() ON (e.tail, e.rank, e.head)
