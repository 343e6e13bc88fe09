"""Extraction from text that needs normalization: its nodes, and its spans in the source."""

import random
import re
import subprocess
import sys

import pytest

from asergraph.core.relation import RelationType
from asergraph.ingest.ledger.shards import build_shard_row
from asergraph.model.extraction.extractor import get_shared_extractor
from asergraph.model.normalization import NormalizedText, normalize_text
from asergraph.model.normalization.edits import Edit


def extract_text(text):
    return get_shared_extractor("builtin").extract_text(text)


@pytest.mark.parametrize(
    ("text", "clean_text"),
    [
        ("Caller: My parcel vanished.\nClerk: The van crashed.", "My parcel vanished. The van crashed."),
        ("They haven ’ t paid the rent .", "They haven't paid the rent."),
        ("She doesn&#8217;t eat <i>raw</i> ﬁsh 🐟", "She doesn’t eat raw fish"),
        ("> The ten-\n> ants left the\n> building.", "The tenants left the building."),
        ("Owls hunt mice (Abara, 2004).³ Foxes eat eggs [4].", "Owls hunt mice. Foxes eat eggs."),
        ("Wildlife\nOtters catch fish in the river.", "Otters catch fish in the river."),
        ("Faults:\n1) The fan stopped\n2) The door jammed", "The fan stopped. The door jammed."),
        ("its too loud so ill return it", "it's too loud so I'll return it"),
    ],
)
def test_nodes_equal_those_of_the_clean_text(text, clean_text):
    actual, expected = (
        [(node.id, node.name, node.negated) for node in extract_text(each).eventualities] for each in (text, clean_text)
    )
    assert expected
    assert actual == expected


def test_spans_and_evidence_are_in_the_source_text():
    sentence = "We didn&#39;t <b>ﬁnish</b> be-\ncause the boiler [2] ex\xadploded."
    text = f"Ann 😀: hello &amp; welcome.<br><br>NOTES: {sentence}"
    extraction = extract_text(text)
    (relation,) = [each for each in extraction.relations if each.type is RelationType.REASON]
    centers = [extraction.eventualities[index].center for index in (relation.head, relation.tail)]
    assert [text[start:end] for start, end in centers] == ["ﬁnish", "ex\xadploded"]
    assert text[slice(*relation.connective_span)] == "be-\ncause"
    assert [passage for _, _, passage in build_shard_row("key", "name", text, extraction)["passages"]] == [sentence]


def test_skip_offset_is_in_the_source_text():
    text = "<p>We waited &amp; waited for the ferry.</p><p>Мы опоздали на поезд.</p>"
    assert extract_text(text).skipped == [(text.index("Мы"), "not English")]


def test_relation_crosses_a_label():
    relations = extract_text("Ann: The road flooded.\nAnn: So we stayed home.").relations
    assert [relation.type for relation in relations] == [RelationType.RESULT]


def test_unedited_characters_map_to_themselves():
    generator = random.Random(1)
    source = "".join(map(chr, range(0x4E00, 0x4E40)))
    for _ in range(100):
        normalized = NormalizedText(source)
        for _ in range(3):
            starts = generator.sample(range(len(normalized.text) - 3), 5)
            normalized.apply_edits(
                [Edit(start, start + generator.randrange(4), "x" * generator.randrange(4)) for start in starts]
            )
        for match in re.finditer("[^x]", normalized.text):
            assert source[slice(*normalized.to_source_span(*match.span()))] == match[0]


def test_random_fragments_give_ordered_spans_within_the_source():
    fragments = (
        "We|left|its|ill|a|so|don|t|s|A|é|ſ|İ| | | |\n|\n|\r|\u2029|-|'|’|.|:|,|>|#|*|1|2. |(|)|[|]|[3]"
        "|(Fig. 1)|<b>|</b>|<br>|&amp;|\\n|ﬁ|\xad|\u200b|²|😀|•|â€™|\ud800| et al"
    ).split("|")
    generator = random.Random(2)
    for _ in range(3_000):
        text = "".join(generator.choices(fragments, k=generator.randrange(16)))
        normalized = normalize_text(text)
        spans = [normalized.to_source_span(*word.span()) for word in re.finditer(r"\S+", normalized.text)]
        assert spans == sorted(spans), text
        assert all(0 <= start <= end <= len(text) for start, end in spans), text


def test_clean_text_imports_no_repair_library():
    code = (
        "import sys; from asergraph.model.normalization import normalize_text;"
        "normalize_text('“It’s late,” she said. Its door (the red one) closed- thwack.'); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"ftfy", "regex", "lemminflect"}.isdisjoint(modules)
