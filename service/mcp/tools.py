"""The MCP tools. Each is a read-only endpoint, whose request model gives its input schema and its validation."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mcp.types import Tool, ToolAnnotations

from ..endpoint import Endpoint
from ..errors import InvalidFieldsError
from ..graph_api import ENDPOINTS, GraphApi
from ..schemas.requests import GraphRequest

DEFAULT_LIMITS = {"limit": 5, "max_nodes": 20}  # below the endpoints' defaults, since replies fill a model's context

_ENDPOINTS_BY_NAME = {endpoint.name: endpoint for endpoint in ENDPOINTS.values()}


@dataclass(frozen=True)
class GraphTool:
    """The tool `name`. It calls the method `method_name` of `GraphApi`, which defaults to `name`."""

    name: str
    description: str
    method_name: str = ""

    @cached_property
    def endpoint(self) -> Endpoint:
        """The method's declaration."""
        return _ENDPOINTS_BY_NAME[self.method_name or self.name]

    @cached_property
    def _argument_names(self) -> dict[str, str]:
        """Map each request field to its argument. REST's terse `q` takes the name that it has in Python."""
        _, first_parameter, *_ = inspect.signature(getattr(GraphApi, self.endpoint.name)).parameters
        return {field: first_parameter if field == "q" else field for field in self.endpoint.request_type.model_fields}

    def build_declaration(self) -> Tool:
        """Return the tool as `tools/list` shows it."""
        schema, properties = self.endpoint.request_type.model_json_schema(), {}
        for field, field_schema in schema["properties"].items():
            default = {"default": DEFAULT_LIMITS[field]} if field in DEFAULT_LIMITS else {}
            omitted_keys = ("title", "examples")
            kept = {key: value for key, value in field_schema.items() if key not in omitted_keys}
            properties[self._argument_names[field]] = kept | default
        required = [self._argument_names[field] for field in schema.get("required", ())]
        input_schema = {key: value for key, value in schema.items() if key not in ("title", "description")}
        return Tool(
            name=self.name,
            title=self.endpoint.summary,
            description=self.description,
            input_schema=input_schema | {"properties": properties, "required": required},
            annotations=ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False),
        )

    def build_request(self, arguments: Mapping[str, Any]) -> GraphRequest[Any]:
        """Return the request for `arguments`, where null means absent. Raise `InvalidFieldsError` if it is invalid."""
        field_names = {argument: field for field, argument in self._argument_names.items()}
        fields = {field: limit for field, limit in DEFAULT_LIMITS.items() if field in self._argument_names}
        fields |= {field_names.get(name, name): value for name, value in arguments.items() if value is not None}
        try:
            return self.endpoint.request_type.create(**fields)
        except InvalidFieldsError as error:
            errors = [(self._argument_names.get(field, field), message) for field, message in error.field_errors]
            raise InvalidFieldsError(errors) from None


TOOLS = (
    GraphTool(
        "answer_question",
        "Answer one plain-English question from the documents: why something happened, what it led to, what came "
        "before or after it, under what condition it happens, or whether A caused B. Returns ranked short answers with "
        "quoted sentences and their sources. Start here for a specific event, or if another tool finds nothing. To "
        "count or rank causes over many documents, use find_causes.",
    ),
    GraphTool(
        "find_causes",
        'Rank the recurring causes of a topic ("data loss") by the number of documents that state each, with quoted '
        "sentences. Causes that say the same are grouped. Omit `topic` for the most common causes in all documents. "
        'Use it for "what usually causes X", "top reasons for X" and "how often". Give a few words, not a question.',
    ),
    GraphTool(
        "find_effects",
        'Rank the recurring consequences of a topic ("expired certificate") by the number of documents that state '
        "each, with quoted sentences. Effects that say the same are grouped. Omit `topic` for the most common effects "
        'in all documents. Use it for "what does X usually lead to" and "the impact of X". Give a few words.',
    ),
    GraphTool(
        "find_paths",
        "Trace chains of several causal steps (A caused B, which caused C) from the cause `head`, and optionally to "
        "the effect `tail`, with a quoted sentence for each step. Steps may come from different documents. Use it for "
        '"how does A lead to C" and for knock-on effects. For one step, use find_effects.',
    ),
    GraphTool(
        "search_eventualities",
        "Keyword search for the events and states that the documents mention, whether or not a cause is stated. Each "
        "hit has all the words, in any inflection, and comes with its id and a quoted sentence. Use it to check "
        "whether something is mentioned, to learn the documents' wording, or to get an id for get_subgraph.",
        method_name="search",
    ),
    GraphTool(
        "get_subgraph",
        "List the graph's edges of any type (temporal, conditional, contrastive, causal) within `hops` of one exact "
        "event. `head` is an id from search_eventualities. It returns structure only, without sentences: for cited "
        "causes or effects, use the other tools.",
    ),
    GraphTool(
        "list_documents",
        "List the documents with their sources, ids and metadata, but not their text. Use it to see what the corpus "
        "covers, and which fields and values the other tools' `where` argument can filter on.",
    ),
)
