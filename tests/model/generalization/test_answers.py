"""Which tails can stand as answers, how close a match is, and how an answer is worded."""

import pytest
from support.statements import TAXONOMY

from asergraph.core.document import Document
from asergraph.model.extraction.extractor import Extractor
from asergraph.model.generalization.answer_validity import is_self_contained
from asergraph.model.generalization.answer_wording import NamedEventuality, word_answer
from asergraph.model.generalization.closeness import measure_similar_match
from asergraph.model.generalization.compatibility import is_substitutable
from asergraph.model.generalization.concepts import AnalyzedEventuality
from asergraph.model.generalization.person_slots import align_people


@pytest.fixture(scope="module")
def parse():
    extractor = Extractor(check_language=False)

    def parse_sentence(sentence):
        (parsed,) = extractor.extract([Document("test", f"{sentence}.")])[0].eventualities
        return NamedEventuality(AnalyzedEventuality(parsed.text, parsed.structure, TAXONOMY), parsed.name)

    return parse_sentence


@pytest.mark.parametrize(
    ("query", "match", "tail", "expected"),
    [
        ("Maria is hungry", "I was hungry", "I had lunch", "Maria has lunch"),
        ("I was tired", "Tom is tired", "He goes to bed", "I went to bed"),
        ("We are late", "She was late", "She was running", "we are running"),
        ("Maria was cold", "I was cold", "I put on my coat", "Maria put on her coat"),
        ("Priya was cold", "I was cold", "My hands shook", "Priya's hands shook"),
        ("She is sick", "I was sick", "I didn't go to work", "she does not go to work"),
        ("He was drunk", "I am drunk", "I can't drive", "he could not drive"),
        ("I am sick", "Mrs. Lee was sick", "Mrs. Lee couldn't eat", "I cannot eat"),
        ("I slipped", "Tom slipped", "He's limping", "I was limping"),
        ("Bob fell", "She fell", "She hurt herself", "Bob hurt himself"),
        ("Bob pushed Mary", "Tom pushed Ann", "She hit him", "Mary hit Bob"),
        ("The teachers are tired", "He was tired", "He took a nap", "the teachers take a nap"),
        ("I overslept", "Tom overslept", "Tom's boss was angry", "my boss was angry"),
        ("The dog barked", "A dog barks", "Tom wakes up", "someone woke up"),
        ("Bob is hungry", "Tom was hungry", "Mary cooked", "someone cooks"),
        ("It rains", "It rained", "The streets were wet", "the streets are wet"),
    ],
)
def test_an_answer_has_the_people_and_tense_of_the_query(parse, query, match, tail, expected):
    match, tail = parse(match).analysis, parse(tail)
    slots = align_people(match.slotted_form.people, tail.analysis.slotted_form.people, False)
    assert word_answer(parse(query), match, tail, slots) == expected


@pytest.mark.parametrize(
    ("query", "match", "tail", "expected"),
    [
        ("Bob is hungry", "Tom was hungry", "He ate", True),
        ("Bob is hungry", "Tom was hungry", "Mary cooked", False),
        ("Tom is hungry", "Tom was hungry", "Mary cooked", True),
        ("Bob is hungry", "Tom was hungry", "He ate it", False),
        ("The soup is hot", "The tea was hot", "I spilled it", True),
        ("Bob is hungry", "Tom was hungry", "He ate that cake", False),
        ("Bob is hungry", "Tom was hungry", "He thought", False),
        ("The bus was full", "The train was full", "The train left", False),
    ],
)
def test_an_answer_refers_only_to_what_the_query_has(parse, query, match, tail, expected):
    assert is_self_contained(*(parse(text).analysis for text in (query, match, tail)), False) == expected


@pytest.mark.parametrize(
    ("query", "match", "is_match"),
    [
        ("Maria went home", "We stayed home", False),
        ("Maria went home", "We left home", False),
        ("He waited at the door", "He knocked at the door", False),
        ("Bob is hungry", "I ate", False),
        ("I missed my family", "I missed it", False),
        ("Maria went home", "We walked home", True),
        ("He stayed inside", "She remained inside", True),
    ],
)
def test_similar_vectors_do_not_make_a_match(parse, query, match, is_match):
    def compare_words(first, second):
        return 0.1 if "family" in (first, second) else 0.7

    assert (measure_similar_match(parse(query).analysis, parse(match).analysis, compare_words) > 0) == is_match


@pytest.mark.parametrize(("idiom", "literal"), [("I'm afraid so", "I was afraid"), ("I hope so", "She hoped")])
def test_a_word_that_stands_for_a_clause_is_no_modifier(parse, idiom, literal):
    idiom, literal = parse(idiom).analysis, parse(literal).analysis
    assert [form.text.split()[-1] for form in idiom.forms] == ["so"]
    assert not is_substitutable(idiom, literal)
