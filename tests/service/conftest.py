"""A small graph that a module's tests share. Such a module must not use `settings`, which empties the database."""

import pytest
from support.knowledge import open_ingested_graph
from support.service import serve_in_thread

DIARY = {
    "monday": "I was hungry, so I had lunch.",
    "tuesday": "The morning was long. I am hungry, so I will have lunch.",
    "wednesday": "I was hungry, so I had lunch.",
    "thursday": "I was hungry, so I made a sandwich.",
    "friday": "I had lunch, so I was sleepy.",
    "saturday": "I made a sandwich because I was hungry.",
    "sunday": "I was hungry before I had lunch.",
    "holiday": "I was not tired, so I read a book. The dog followed the man.",
}


@pytest.fixture(scope="module")
def diary_graph(neo4j, tmp_path_factory):
    with open_ingested_graph(neo4j, tmp_path_factory.mktemp("diary"), "diary", DIARY) as knowledge_graph:
        yield knowledge_graph


@pytest.fixture(scope="module")
def http(diary_graph):
    with serve_in_thread(diary_graph.settings) as http:
        yield http
