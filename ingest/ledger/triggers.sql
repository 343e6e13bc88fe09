CREATE TRIGGER document_part_inserted AFTER INSERT ON document_parts BEGIN
    INSERT INTO journal SELECT NULL, 1, new.source, new.document, new.copy, new.start, part, origin, shard, new.metadata
    FROM part_shards WHERE part = new.part;
    INSERT INTO source_sizes SELECT new.source, extractor, new.start = 0, words FROM parts WHERE part = new.part
    ON CONFLICT DO UPDATE SET documents = documents + excluded.documents, words = words + excluded.words;
END;

CREATE TRIGGER document_part_deleted AFTER DELETE ON document_parts BEGIN
    INSERT INTO journal SELECT NULL, -1, old.source, old.document, old.copy, old.start, part, origin, shard, old.metadata
    FROM part_shards WHERE part = old.part;
    UPDATE source_sizes
    SET documents = documents - (old.start = 0), words = words - (SELECT words FROM parts WHERE part = old.part)
    WHERE source = old.source AND extractor = (SELECT extractor FROM parts WHERE part = old.part);
    DELETE FROM source_sizes WHERE source = old.source AND documents = 0 AND words = 0;
END;

CREATE TRIGGER part_shard_inserted AFTER INSERT ON part_shards BEGIN
    INSERT INTO journal SELECT NULL, 1, source, document, copy, start, part, new.origin, new.shard, metadata
    FROM document_parts WHERE part = new.part;
END;

CREATE TRIGGER part_shard_deleted AFTER DELETE ON part_shards BEGIN
    INSERT INTO journal SELECT NULL, -1, source, document, copy, start, part, old.origin, old.shard, metadata
    FROM document_parts WHERE part = old.part;
END;
