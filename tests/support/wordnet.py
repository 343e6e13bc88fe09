"""The installed WordNet, for the tests that need the real one."""

import pytest

from asergraph.model.wordnet import WORDNET_INSTALL_HINT, find_wordnet

WORDNET = find_wordnet()
needs_wordnet = pytest.mark.skipif(WORDNET is None, reason=f"WordNet is not installed. {WORDNET_INSTALL_HINT}")
