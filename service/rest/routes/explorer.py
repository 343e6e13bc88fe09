"""The routes that exist for the explorer."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from ...schemas.vocabulary import GraphVocabulary, build_vocabulary
from ..parameters import read_query_parameters
from ..query_explanation import Explanation, explain_request, parse_call

MAX_CALL_LENGTH = 30_000  # fits a head and a tail of the maximum length, percent-encoded

router = APIRouter(tags=["Explorer"], dependencies=[Depends(read_query_parameters)])


@router.get("/cypher", name="cypher", summary="The Cypher behind a call")
async def explain_call(
    request: Request,
    call: Annotated[
        str,
        Query(
            max_length=MAX_CALL_LENGTH,
            description="The path and query of a GET request.",
            examples=["/eventualities?head=I+am+hungry&relation=Result"],
        ),
    ],
) -> Explanation:
    """Executes `call`, and returns the queries that ran instead of their results."""
    state, graph_request = request.app.state, parse_call(call)
    state.access_policy.authorize_document_access(graph_request, request.state.is_trusted)
    arguments = (graph_request, state.knowledge_graph, request.state.is_trusted)
    return await state.request_pool.submit(explain_request, *arguments, is_expensive=graph_request.is_expensive)


@router.get("/vocabulary", name="vocabulary", summary="The relation types and origins")
async def get_vocabulary() -> GraphVocabulary:
    """Every relation type and origin, with its display text. It needs no key and no database."""
    return build_vocabulary()
