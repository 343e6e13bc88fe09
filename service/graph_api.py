"""Declares every endpoint, once, as a method that the library and the client share.

To add an endpoint, write its request and response models in `schemas/`, its handler in `handlers/`, and a method here.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, Self, TypedDict, Unpack

from pydantic import BaseModel

from ..core.results import Direction
from .endpoint import collect_endpoints, declare_endpoint
from .schemas.batch import EventualitiesBatch, EventualitiesBatchRequest
from .schemas.concepts import Concepts, ConceptsRequest
from .schemas.coreference import Resolution, ResolveQuestion
from .schemas.documents import (
    DEFAULT_TEXT_LENGTH,
    DocumentFields,
    DocumentFieldsRequest,
    DocumentPage,
    DocumentsRequest,
    DocumentText,
    DocumentTextRequest,
)
from .schemas.entailment import Entailments, EntailmentsRequest
from .schemas.question_answering import DEFAULT_ANSWER_LIMIT, AnswerBatch, Answers, AskBatchRequest, AskRequest
from .schemas.reports import Evidence, Extraction, Stats
from .schemas.requests import (
    DetailRequest,
    EventualitiesRequest,
    EvidenceRequest,
    ExamplesRequest,
    ExtractQuestion,
    GraphRequest,
    NeighborhoodRequest,
    Reference,
    RelationsRequest,
    SearchRequest,
    StatsRequest,
)
from .schemas.responses import Detail, Eventualities, Matches, Neighbourhood, Relations
from .schemas.subgraph import Subgraph, SubgraphRequest
from .schemas.topics import CausalGroups, CausalPaths, CausesRequest, EffectsRequest, PathsRequest


class PagingArguments(TypedDict, total=False):
    """The keyword arguments of every method that returns a list."""

    limit: int
    offset: int


class FilterArguments(PagingArguments, total=False):
    """Adds `where`: one condition on documents, such as "team=web", or several."""

    where: str | Sequence[str]


class RetrievalArguments(FilterArguments, total=False):
    """The keyword arguments of both retrievals. `RetrievalRequest` describes them."""

    origin: str | Sequence[str]
    inverse: bool
    co_occurrence: bool
    generalize: bool
    min_confidence: float
    rank: Literal["probability", "lift"]


class SubgraphArguments(TypedDict, total=False):
    """The keyword arguments of `get_subgraph`. `SubgraphRequest` describes them."""

    relation: str | Sequence[str]
    origin: str | Sequence[str]
    min_weight: float
    direction: Direction
    max_nodes: int
    where: str | Sequence[str]


class GraphApi(ABC):
    """The methods of `KnowledgeGraph` and `Client`.

    `head` and `tail` take an id, a node's text, plain English, or a result of another call. Every method raises
    `InputError` for an invalid argument, `UnknownEventualityError` for a `head` or `tail` that is not in the graph,
    and `DatabaseUnavailableError` or `QueryTimeoutError` if Neo4j does not respond.
    """

    @abstractmethod
    def execute_request[ResponseT: BaseModel](self, request: GraphRequest[ResponseT]) -> ResponseT:
        """Return the response to `request`."""

    @abstractmethod
    def close(self) -> None:
        """Close the connections."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @declare_endpoint(
        "GET",
        "/ask",
        AskRequest,
        "question_answering:answer_question",
        tag="Questions",
        summary="Answer a question in plain English",
        is_private=True,
    )
    def answer_question(
        self, question: str, where: str | Sequence[str] = (), limit: int = DEFAULT_ANSWER_LIMIT
    ) -> Answers:
        """Return up to `limit` cited answers to `question` from the documents that meet `where`, or a `reason`."""
        return self.execute_request(AskRequest.create(q=question, where=where, limit=limit))

    @declare_endpoint(
        "POST",
        "/ask",
        AskBatchRequest,
        "question_answering:answer_questions",
        tag="Questions",
        summary="Answer a batch of questions",
        is_private=True,
    )
    def answer_questions(
        self, questions: Sequence[str], where: str | Sequence[str] = (), limit: int = DEFAULT_ANSWER_LIMIT
    ) -> AnswerBatch:
        """Return `answer_question` for each of `questions`, in order. One that fails has an `error`."""
        return self.execute_request(AskBatchRequest.create(questions=questions, where=where, limit=limit))

    @declare_endpoint(
        "GET",
        "/causes",
        CausesRequest,
        "topics:find_causes",
        tag="Topics",
        summary="Causes of a topic",
        is_private=True,
    )
    def find_causes(
        self, topic: Reference | None = None, where: str | Sequence[str] = (), **paging: Unpack[PagingArguments]
    ) -> CausalGroups:
        """Return the groups of like causes of `topic`, or of the whole corpus, by descending document count."""
        return self.execute_request(CausesRequest.create(topic=topic, where=where, **paging))

    @declare_endpoint(
        "GET",
        "/effects",
        EffectsRequest,
        "topics:find_effects",
        tag="Topics",
        summary="Effects of a topic",
        is_private=True,
    )
    def find_effects(
        self, topic: Reference | None = None, where: str | Sequence[str] = (), **paging: Unpack[PagingArguments]
    ) -> CausalGroups:
        """Return the groups of like effects of `topic`, or of the whole corpus, by descending document count."""
        return self.execute_request(EffectsRequest.create(topic=topic, where=where, **paging))

    @declare_endpoint(
        "GET", "/paths", PathsRequest, "topics:find_paths", tag="Topics", summary="Causal chains", is_private=True
    )
    def find_paths(
        self,
        head: Reference,
        tail: Reference | None = None,
        max_hops: int = 3,
        where: str | Sequence[str] = (),
        **paging: Unpack[PagingArguments],
    ) -> CausalPaths:
        """Return the causal chains of up to `max_hops` from the topic `head`, to the topic `tail` if it is given."""
        return self.execute_request(PathsRequest.create(head=head, tail=tail, max_hops=max_hops, where=where, **paging))

    @declare_endpoint(
        "GET",
        "/eventualities",
        EventualitiesRequest,
        "retrieval:find_eventualities",
        tag="Retrieval",
        summary="What follows from an eventuality",
    )
    def eventualities(
        self, head: Reference, relation: str | Sequence[str], **options: Unpack[RetrievalArguments]
    ) -> Eventualities:
        """Return the eventualities that `head` leads to along `relation`: one type, or a list of up to three."""
        return self.execute_request(EventualitiesRequest.create(head=head, relation=relation, **options))

    @declare_endpoint(
        "POST",
        "/eventualities",
        EventualitiesBatchRequest,
        "batch:find_eventualities_batch",
        tag="Retrieval",
        summary="What follows from each of several eventualities",
    )
    def find_eventualities_batch(
        self, heads: Sequence[Reference], relation: str | Sequence[str], **options: Unpack[RetrievalArguments]
    ) -> EventualitiesBatch:
        """Return, for each of `heads`, the result of `eventualities` or the message of the error that it raises."""
        return self.execute_request(EventualitiesBatchRequest.create(heads=heads, relation=relation, **options))

    @declare_endpoint(
        "GET",
        "/subgraph",
        SubgraphRequest,
        "subgraph:get_subgraph",
        tag="Retrieval",
        summary="A subgraph of several hops",
    )
    def get_subgraph(self, head: Reference, hops: int = 2, **options: Unpack[SubgraphArguments]) -> Subgraph:
        """Return the nodes within `hops` edges of `head`, and the edges among them."""
        return self.execute_request(SubgraphRequest.create(head=head, hops=hops, **options))

    @declare_endpoint(
        "GET",
        "/relations",
        RelationsRequest,
        "retrieval:find_relations",
        tag="Retrieval",
        summary="How two eventualities are related",
    )
    def relations(
        self, head: Reference, tail: Reference, hops: int = 1, **options: Unpack[RetrievalArguments]
    ) -> Relations:
        """Return the relations that lead from `head` to `tail` in `hops` hops, 1 or 2."""
        return self.execute_request(RelationsRequest.create(head=head, tail=tail, hops=hops, **options))

    @declare_endpoint(
        "GET", "/eventualities/{id}", DetailRequest, "lookup:get_detail", tag="Look-up", summary="One eventuality"
    )
    def eventuality(self, reference: Reference) -> Detail:
        """Return the node that `reference` resolves to, with its words, dependencies, roles and edge totals."""
        return self.execute_request(DetailRequest.create(id=reference))

    @declare_endpoint(
        "GET",
        "/neighbourhood",
        NeighborhoodRequest,
        "lookup:get_neighborhood",
        tag="Look-up",
        summary="All the edges of an eventuality",
    )
    def neighbourhood(
        self,
        head: Reference,
        relation: str | Sequence[str] = (),
        direction: Direction | None = None,
        **paging: Unpack[PagingArguments],
    ) -> Neighbourhood:
        """Return the highest-weight edges of `head`, of each type and direction or only `relation` and `direction`."""
        request = NeighborhoodRequest.create(head=head, relation=relation, direction=direction, **paging)
        return self.execute_request(request)

    @declare_endpoint(
        "GET", "/search", SearchRequest, "lookup:search_nodes", tag="Look-up", summary="Find eventualities by words"
    )
    def search(self, words: str, prefix: bool = False, **options: Unpack[FilterArguments]) -> Matches:
        """Return the eventualities that have all the `words`. With `prefix`, the last word may be a prefix."""
        return self.execute_request(SearchRequest.create(q=words, prefix=prefix, **options))

    @declare_endpoint(
        "GET",
        "/evidence",
        EvidenceRequest,
        "lookup:get_evidence",
        tag="Look-up",
        summary="The sentences behind an edge",
        is_private=True,
    )
    def evidence(
        self, head: Reference, relation: str, tail: Reference, inverse: bool = False, **options: Unpack[FilterArguments]
    ) -> Evidence:
        """Return the passages that state the edge `head` -`relation`-> `tail`, and with `inverse` its inverse edge."""
        request = EvidenceRequest.create(head=head, relation=relation, tail=tail, inverse=inverse, **options)
        return self.execute_request(request)

    @declare_endpoint(
        "GET",
        "/entailments",
        EntailmentsRequest,
        "entailment:find_entailments",
        tag="Entailment",
        summary="What a predicate or an eventuality entails, and what entails it",
    )
    def entailments(
        self,
        predicate: str | None = None,
        head: Reference | None = None,
        unseen: bool = False,
        **paging: Unpack[PagingArguments],
    ) -> Entailments:
        """Return what `predicate` ("X devour Y") or `head` entails, and what entails it.

        With `unseen`, include texts that are not in the graph.
        """
        return self.execute_request(EntailmentsRequest.create(predicate=predicate, head=head, unseen=unseen, **paging))

    @declare_endpoint(
        "GET",
        "/concepts",
        ConceptsRequest,
        "concepts:find_concepts",
        tag="Generalising",
        summary="An eventuality's concepts, or a concept's instances and edges",
    )
    def concepts(
        self, head: Reference | None = None, concept: str | None = None, **paging: Unpack[PagingArguments]
    ) -> Concepts:
        """Return the concepts of `head`, or the instances and edges of `concept` ("PersonX be hungry")."""
        return self.execute_request(ConceptsRequest.create(head=head, concept=concept, **paging))

    @declare_endpoint(
        "POST",
        "/resolve",
        ResolveQuestion,
        "coreference:resolve_pronoun",
        tag="Generalising",
        summary="Which candidate a pronoun stands for",
    )
    def resolve(
        self,
        sentence: str,
        pronoun: str,
        candidates: Sequence[str] | None = None,
        pronoun_start: int | None = None,
        generalize: bool = True,
    ) -> Resolution:
        """Return which of `candidates` the `pronoun` in `sentence` refers to, with the evidence.

        By default the candidates are the noun phrases before the pronoun.
        `pronoun_start` is its character offset, if it occurs twice. Without `generalize`, only exact matches count.
        """
        fields = {"sentence": sentence, "pronoun": pronoun, "candidates": candidates, "pronoun_start": pronoun_start}
        return self.execute_request(ResolveQuestion.create(**fields, generalize=generalize))

    @declare_endpoint(
        "POST", "/extract", ExtractQuestion, "extraction:extract_text", tag="Documents", summary="Extract from a text"
    )
    def extract(self, text: str) -> Extraction:
        """Return the eventualities and relations of `text`, without storing them."""
        return self.execute_request(ExtractQuestion.create(text=text))

    @declare_endpoint(
        "GET",
        "/documents",
        DocumentsRequest,
        "documents:list_documents",
        tag="Documents",
        summary="List documents",
        is_private=True,
    )
    def list_documents(
        self,
        source: str | None = None,
        id: str | None = None,
        preview: bool = False,
        **options: Unpack[FilterArguments],
    ) -> DocumentPage:
        """Return the documents, or those with `source` and `id`, with their metadata. `preview` adds their start."""
        return self.execute_request(DocumentsRequest.create(source=source, id=id, preview=preview, **options))

    @declare_endpoint(
        "GET",
        "/documents/text",
        DocumentTextRequest,
        "documents:read_document",
        tag="Documents",
        summary="Read a document",
        is_private=True,
    )
    def read_document(
        self, source: str, id: str, offset: int = 0, limit: int = DEFAULT_TEXT_LENGTH, index: int = 0
    ) -> DocumentText:
        """Return up to `limit` characters from `offset` of the document `id` of `source`, or raise `NotFoundError`.

        `index` selects one of several documents with that id.
        """
        request = DocumentTextRequest.create(source=source, id=id, offset=offset, limit=limit, index=index)
        return self.execute_request(request)

    @declare_endpoint(
        "GET",
        "/documents/fields",
        DocumentFieldsRequest,
        "documents:list_fields",
        tag="Documents",
        summary="The fields that filters can test",
        is_private=True,
    )
    def list_fields(self, where: str | Sequence[str] = ()) -> DocumentFields:
        """Return the metadata fields of the documents that meet `where`, with their most frequent values."""
        return self.execute_request(DocumentFieldsRequest.create(where=where))

    @declare_endpoint(
        "GET",
        "/examples",
        ExamplesRequest,
        "lookup:list_examples",
        tag="Explorer",
        summary="Frequent eventualities to start from",
    )
    def examples(self, **paging: Unpack[PagingArguments]) -> Matches:
        """Return the most frequent eventualities."""
        return self.execute_request(ExamplesRequest.create(**paging))

    @declare_endpoint(
        "GET", "/stats", StatsRequest, "stats:get_stats", tag="Operations", summary="What the graph holds"
    )
    def stats(self) -> Stats:
        """Return the counts of documents, words, eventualities and edges."""
        return self.execute_request(StatsRequest())


ENDPOINTS = collect_endpoints(GraphApi)
