UNWIND $ids AS id
MATCH (passage:Passage {id: id}) USING INDEX SEEK passage:Passage(id) WHERE passage:Asergraph
OPTIONAL MATCH (document:CorpusDocument {id: passage.document_key}) USING INDEX SEEK document:CorpusDocument(id)
RETURN id, passage {.text, .source, .document, .start}, document.metadata
