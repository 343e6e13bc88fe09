"""The resources that handlers use."""

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING

from ...core.settings import Settings
from ...cypher.database import Neo4jDatabase
from ..node_resolver import NodeResolver

if TYPE_CHECKING:
    from ..generalization.index_cache import IndexCache
    from ..topics.corpus import CorpusRanking


class HandlerContext:
    """The resources of one `KnowledgeGraph`. Concurrent requests share them."""

    def __init__(self, settings: Settings, database: Neo4jDatabase) -> None:
        self.settings = settings
        self.database = database
        self.resolver = NodeResolver(database, settings.parser)
        self.corpus_rankings: dict[Hashable, CorpusRanking] = {}

    @cached_property
    def index_cache(self) -> IndexCache:
        """The loaded files of the generalization index."""
        from ..generalization.index_cache import IndexCache  # imports SciPy and ONNX Runtime, which is slow

        return IndexCache(self.settings)
