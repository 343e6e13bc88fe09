($conditions = [] OR EXISTS {
  MATCH (candidate:CorpusDocument {id: document_key}) USING INDEX SEEK candidate:CorpusDocument(id)
  WHERE {{meets_conditions}}
})
