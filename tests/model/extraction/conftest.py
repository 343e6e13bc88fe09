import pytest

from asergraph.model.extraction.extractor import get_shared_extractor


@pytest.fixture(scope="session")
def extract_text():
    """A function from raw text to its extraction, with the built-in parser."""
    return get_shared_extractor("builtin").extract_text
