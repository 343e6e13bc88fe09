import zipfile

import pytest
from support.wordnet import WORDNET, needs_wordnet

from asergraph.core.errors import InputError
from asergraph.model.wordnet import ADJECTIVE, NOUN, VERB, Pointer, find_wordnet


@needs_wordnet
def test_senses_are_ordered_by_frequency_and_have_ancestors():
    first, second, *_ = WORDNET.get_synsets("dog", NOUN)
    assert "domestic dog" in first.lemmas and "frump" in second.lemmas
    distances = {synset.lemmas[0]: distance for synset, distance in WORDNET.get_ancestors(first).items()}
    assert (distances["dog"], distances["canine"], distances["animal"]) == (0, 1, 2)
    assert WORDNET.get_sense_count("dog", NOUN, 0) > WORDNET.get_sense_count("dog", NOUN, 1)
    assert WORDNET.get_synsets("give up", VERB) and WORDNET.get_synsets("blorf", VERB) == []


@needs_wordnet
def test_semantic_and_lexical_pointers_are_followed():
    [snore] = WORDNET.get_synsets("snore", VERB)
    assert ["sleep" in synset.lemmas for synset in WORDNET.get_related_synsets(snore, Pointer.ENTAILMENT)] == [True]
    big = WORDNET.get_synsets("big", ADJECTIVE)[0]
    assert [WORDNET.get_related_words(word, big, Pointer.ANTONYM) for word in ("big", "large")] == [
        ["little"],
        ["small"],
    ]


@needs_wordnet
def test_noun_class_is_the_supersense_of_the_first_sense():
    nouns = ["pizza", "teacher", "person", "paris", "blorf"]
    assert [WORDNET.get_noun_class(noun) for noun in nouns] == ["food", "person", "person", "location", None]


def test_location_may_be_a_directory_an_archive_or_none(tmp_path, monkeypatch):
    files = {"index.verb": "nosh v 1 0 1 0 00000000\n", "data.verb": "00000000 34 v 01 nosh 0 000 01 + 08 00 | eat\n"}
    (tmp_path / "dict").mkdir()
    with zipfile.ZipFile(tmp_path / "wordnet.zip", "w") as archive:
        for name, content in files.items():
            (tmp_path / "dict" / name).write_text(content)
            archive.writestr(f"wordnet/{name}", content)
    for location in (tmp_path, tmp_path / "dict", tmp_path / "wordnet.zip"):
        monkeypatch.setenv("ASERGRAPH_WORDNET", str(location))
        assert [(synset.lemmas, synset.frames) for synset in find_wordnet().get_synsets("nosh", VERB)] == [
            (("nosh",), {8})
        ]
    monkeypatch.setenv("ASERGRAPH_WORDNET", "none")
    assert find_wordnet() is None
    monkeypatch.setenv("ASERGRAPH_WORDNET", str(tmp_path / "elsewhere"))
    with pytest.raises(InputError, match="apt-get install wordnet-base"):
        find_wordnet()
