"""The browser, and a graph with an entailment rule."""

import pytest
from support.chromium import launch_chromium
from support.derived import import_rule


@pytest.fixture(scope="module")
def chromium():
    """Module-scoped, because this thread can start no other event loop while Playwright runs."""
    with launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def graph_with_rule(diary_graph):
    """`diary_graph` with the rule that "X make Y" entails "X have Y"."""
    diary_graph.add("kitchen", "I had a sandwich.")
    import_rule(diary_graph.database, "X make Y", "X have Y", 2.0, "kitchen")
    return diary_graph
