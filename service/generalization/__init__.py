"""Generalized retrieval, which answers for an eventuality from the similar ones that the graph has.

A request flows one way: `retrieval` reads an `IndexView` (index_cache), resolves its `QueryEventuality` (query), finds
`NodeMatch`es (matching), pools their edges into `PathPool`s (aggregation), gives those a confidence (scoring),
and ranks and pages them.
"""
