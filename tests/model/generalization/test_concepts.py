import pytest
from support.statements import TAXONOMY, build_clause, build_statement
from support.wordnet import needs_wordnet

from asergraph.model.generalization import person_slots
from asergraph.model.generalization.compatibility import has_similar_structure, is_substitutable
from asergraph.model.generalization.concepts import AnalyzedEventuality, build_embedding_text
from asergraph.model.generalization.taxonomy import Taxonomy

DITRANSITIVE = "ann/PROPN/nsubj give/VERB/root bob/PROPN/iobj three/NUM/nummod/plum red/ADJ/amod/plum plum/NOUN/obj"


def list_form_texts(eventuality):
    return [form.text for form in eventuality.forms]


def test_slots_are_assigned_before_modifiers_are_removed():
    forms = list_form_texts(build_statement(DITRANSITIVE, Taxonomy(None)))
    assert forms == ["PersonX give PersonY NUMBER red plum", "PersonX give PersonY plum"]


@needs_wordnet
def test_each_hypernym_form_replaces_one_noun():
    assert list_form_texts(build_clause("i eat pork")) == ["PersonX eat pork", "PersonX eat meat", "PersonX eat food"]
    assert {"animal chase cat", "dog chase animal"} < set(list_form_texts(build_clause("dog chase cat")))
    assert "animal chase animal" not in list_form_texts(build_clause("dog chase cat"))
    assert list_form_texts(build_clause("doctor greet me"))[-1] == "PersonX greet PersonY"
    cup = build_statement("i/PRON/nsubj drink/VERB/root cup/NOUN/obj of/ADP/case/tea tea/NOUN/nmod/cup")
    assert list_form_texts(cup) == ["PersonX drink cup of tea"]


def test_probase_replaces_wordnet():
    eventuality = build_statement("i/PRON/nsubj eat/VERB/root pork/NOUN/obj", Taxonomy(None, {"pork": ["red meat"]}))
    assert list_form_texts(eventuality) == ["PersonX eat pork", "PersonX eat red_meat"]


@pytest.mark.parametrize(
    ("annotated", "expected"),
    [
        ("i/PRON/nsubj not/PART/advmod eat/VERB/root raw/ADJ/amod/pork pork/NOUN/obj", "PersonX not eat raw pork"),
        ("i/PRON/nsubj never/ADV/advmod run/VERB/root fast/ADV/advmod", "PersonX never run fast"),
        ("i/PRON/nsubj eat/VERB/root no/DET/det/pork pork/NOUN/obj", "PersonX eat no pork"),
        ("i/PRON/nsubj not/PART/advmod like/VERB/root child/NOUN/obj", "PersonX not like child"),
        ("all/DET/det/cat black/ADJ/amod/cat cat/NOUN/nsubj purr/VERB/root", "all black cat purr"),
        ("she/PRON/nsubj almost/ADV/advmod drop/VERB/root knife/NOUN/obj", "PersonX almost drop knife"),
    ],
)
def test_only_upward_monotone_eventualities_are_abstracted(annotated, expected):
    assert list_form_texts(build_statement(annotated)) == [expected]


@pytest.mark.parametrize(
    ("annotated", "slotted"),
    [
        ("he/PRON/nsubj help/VERB/root him/PRON/obj", "PersonX help PersonY"),
        ("he/PRON/nsubj help/VERB/root himself/PRON/obj", "PersonX help PersonX"),
        ("ann/PROPN/nsubj lose/VERB/root her/PRON/nmod:poss/hat hat/NOUN/obj", "PersonX lose PersonX 's hat"),
        ("ann/PROPN/nsubj lose/VERB/root his/PRON/nmod:poss/hat hat/NOUN/obj", "PersonX lose PersonY 's hat"),
        ("jo/PROPN/nsubj lee/PROPN/flat/jo fly/VERB/root to/ADP/case/oslo oslo/PROPN/obl", "PersonX fly to NAME"),
    ],
)
def test_coreferent_mentions_share_a_slot(annotated, slotted):
    assert build_statement(annotated).slotted_form.text == slotted


@pytest.mark.parametrize(
    ("head", "tail", "may_lead", "expected"),
    [
        ("Ann starve", "she eat", False, "PersonX eat"),
        ("Ann starve", "he cook", False, "PersonY cook"),
        ("Ann starve", "Zork cook", False, "PersonY cook"),
        ("Tom tease Ann", "she scold him", False, "PersonY scold PersonX"),
        ("i call you", "you thank me", False, "PersonY thank PersonX"),
        ("she eat", "Ann starve", True, "PersonX starve"),
        ("she starve", "Zork cook", False, "PersonY cook"),
        ("it rain", "Tom leave", False, "PersonX leave"),
    ],
)
def test_slots_are_aligned_across_an_edge(head, tail, may_lead, expected):
    head, tail = build_clause(head).slotted_form, build_clause(tail).slotted_form
    assert (
        person_slots.renumber_slots(tail.text, person_slots.align_people(head.people, tail.people, may_lead))
        == expected
    )
    assert person_slots.canonicalize_slots(expected) == tail.text


def test_without_a_parse_only_pronouns_are_replaced():
    assert list_form_texts(AnalyzedEventuality("she feed my old dog", "", TAXONOMY)) == ["PersonX feed PersonY old dog"]


@pytest.mark.parametrize(
    ("query", "candidate", "expected"),
    [
        ("Ann feed dog", "i feed cat", True),
        ("i eat pork", "i not eat pork", False),
        ("dog bite man", "man bite dog", False),
        ("Ann help Tom", "Tom help Ann", False),
        ("i help him", "he assist me", False),
        ("i lock door", "i unlock door", False),
        pytest.param("i win game", "i lose game", False, marks=needs_wordnet),
    ],
)
def test_substitution_requires_equal_polarity_and_roles(query, candidate, expected):
    assert is_substitutable(build_clause(query), build_clause(candidate)) is expected
    assert is_substitutable(build_clause(candidate), build_clause(query)) is expected


@pytest.mark.parametrize(
    ("query", "candidate", "expected"),
    [
        ("dog chase cat", "puppy follow kitten", True),
        ("dog chase cat", "kitten chase puppy", False),
        ("dog chase cat", "puppy feed kitten", False),
        ("Tom scare cat", "kitten scare her", False),
        ("i not like pork", "she not enjoy pork", True),
        ("i not eat pork", "i not eat meat", False),
    ],
)
def test_structure_check_rejects_other_roles_and_predicates(query, candidate, expected):
    def word_similarity(a, b):
        return float({a, b} in ({"dog", "puppy"}, {"cat", "kitten"}, {"chase", "follow"}, {"like", "enjoy"}))

    assert has_similar_structure(build_clause(query), build_clause(candidate), word_similarity) is expected


def test_verb_complement_adverb_is_kept():
    asleep = build_statement("i/PRON/nsubj soon/ADV/advmod fall/VERB/root asleep/ADV/advmod")
    assert asleep.core_form.text == "PersonX fall asleep"


@pytest.mark.parametrize(
    ("annotated", "expected"),
    [
        ("heavy/ADJ/amod rain/NOUN/root", ["heavy rain", "rain"]),
        ("sudden/ADJ/amod power/NOUN/compound outage/NOUN/root", ["sudden power outage", "power outage"]),
        ("low/ADJ/amod demand/NOUN/root", ["low demand"]),
        ("fall/VERB/amod price/NOUN/root", ["fall price"]),
        ("sharp/ADJ/amod rise/NOUN/root in/ADP/case/rent rent/NOUN/nmod", ["sharp rise in rent", "rise in rent"]),
        ("lack/NOUN/root of/ADP/case/sleep deep/ADJ/amod/sleep sleep/NOUN/nmod", ["lack of deep sleep"]),
        ("her/PRON/nmod:poss injury/NOUN/root", ["PersonX 's injury", "injury"]),
        ("hurricane/PROPN/compound odile/PROPN/root", ["hurricane odile"]),
    ],
)
def test_noun_phrase_forms_keep_the_words_that_identify_the_event(annotated, expected):
    assert list_form_texts(build_statement(annotated)) == expected


def test_embedding_text_of_a_noun_phrase_has_no_slots():
    form = build_statement("her/PRON/nmod:poss knee/NOUN/compound injury/NOUN/root").slotted_form
    assert build_embedding_text(form.text) == "my knee injury"


def test_noun_phrase_is_substitutable_only_for_a_noun_phrase():
    rain, heavy_rain = build_statement("rain/NOUN/root"), build_statement("heavy/ADJ/amod rain/NOUN/root")
    assert is_substitutable(rain, heavy_rain)
    assert has_similar_structure(rain, heavy_rain, lambda *_: 0.0)
    assert not has_similar_structure(rain, build_statement("drought/NOUN/root"), lambda *_: 0.0)
    for clause in (build_clause("it rain"), build_statement("it/PRON/nsubj be/AUX/cop rain/NOUN/root")):
        assert not is_substitutable(rain, clause)
        assert not is_substitutable(clause, rain)
