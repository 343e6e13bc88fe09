"""The setting that turns the language check off."""

import json

import pytest
from support.cli import run_cli

from asergraph.core.document import Document
from asergraph.ingest.shard_task import compute_part_key
from asergraph.model.extraction.extractor import ExtractorOptions


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "env", "is_skipped"),
    [([], {}, True), (["--no-language-check"], {}, False), ([], {"ASERGRAPH_LANGUAGE_CHECK": "false"}, False)],
)
def test_flag_and_variable_turn_the_check_off(tmp_path, flags, env, is_skipped):
    result = run_cli("extract", "-", *flags, input="Nous avons raté le dernier train.", env=env, cwd=tmp_path)
    assert ("skipped" in json.loads(result.stdout)) == is_skipped


@pytest.mark.parametrize("sentences", [None, []], ids=["text", "trees"])
def test_part_key_depends_on_the_check(sentences):
    part = Document(None, "We missed the train.", sentences=sentences)
    checked_key, unchecked_key = (compute_part_key(ExtractorOptions("builtin", flag), part) for flag in (True, False))
    assert checked_key != unchecked_key
