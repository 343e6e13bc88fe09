"""Snapshots of the public contract. `./run test tests/contract --update-snapshots` rewrites them."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def assert_snapshot(request):
    """Return a function that compares `actual` with the file at `path`, which is relative to the repository."""

    def compare_with_snapshot(path, actual):
        if request.config.getoption("--update-snapshots"):
            (ROOT / path).write_text(actual, "utf-8")
        assert actual == (ROOT / path).read_text("utf-8"), f"{path} differs; if intended, pass --update-snapshots"

    return compare_with_snapshot
