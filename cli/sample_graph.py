"""The demo's settings, its bundled model-written documents, and its example queries."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import platformdirs

from ..core.settings import Settings
from ..service.graph_api import GraphApi
from ..service.knowledge_graph import KnowledgeGraph
from ..service.schemas.rendering import TabularResult

SAMPLE_SOURCE = "sample"
SAMPLE_FILE = Path(__file__).parents[1] / "service" / "sample" / "everyday.txt"


def create_demo_settings() -> Settings:
    """Return settings with the demo's own data directory, a local Neo4j and the built-in parser."""
    return Settings.from_environment(platformdirs.user_data_path("asergraph") / "demo", "builtin", neo4j_uri=None)


def load_sample_documents() -> dict[str, str]:
    """Return the paragraphs of `SAMPLE_FILE`, keyed by their number."""
    paragraphs = SAMPLE_FILE.read_text("utf-8").strip().split("\n\n")
    return {str(number): paragraph for number, paragraph in enumerate(paragraphs, 1)}


def load_sample_records() -> dict[str, list[dict[str, Any]]]:
    """Return the incident reports and the reviews by source name. Each has an `id`, a `text` and metadata fields."""
    paths = sorted(SAMPLE_FILE.parent.glob("*.jsonl"))
    return {path.stem: [json.loads(line) for line in path.read_text("utf-8").splitlines()] for path in paths}


def add_sample_records(graph: KnowledgeGraph) -> None:
    """Ingest `load_sample_records` into `graph`, with each record's other fields as its metadata."""
    for source, records in load_sample_records().items():
        graph.add(source, [{"id": each.pop("id"), "text": each.pop("text"), "metadata": each} for each in records])


def run_example_queries(api: GraphApi) -> Iterator[TabularResult]:
    """Yield the results of a few queries on `api`, which must hold the sample."""
    yield api.answer_question("What causes data loss?", limit=3)
    yield api.eventualities("I am hungry", "Result", limit=4)
    yield api.eventualities("I am tired", "Reason", limit=3)
    yield api.eventualities("It rains", ["Result", "Result"], limit=4)
    yield api.relations("I am hungry", "I have lunch")
