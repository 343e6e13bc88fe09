from dataclasses import replace

from support.statements import TAXONOMY
from support.written_parses import parse_text

from asergraph.model.coreference.winograd_schema import WinogradSchema, find_pronoun
from asergraph.model.extraction import extract_from_parses


def test_mentions_in_noun_phrase_eventualities_are_not_paired():
    text, sentences = parse_text(
        "Snow=snow/NN/nsubj/hid hid=hide/VBD/root ice/NN/obj/hid "
        "because/IN/mark/fell it/PRP/nsubj/fell fell=fall/VBD/advcl/hid ."
    )
    extraction = extract_from_parses(text, sentences)
    noun_phrase = replace(extraction.eventualities[0], text="snow", pattern="n", structure="NOUN/-1/root")
    extraction.eventualities.append(noun_phrase)
    schema = WinogradSchema(text, find_pronoun(text, "it", None), ["snow", "ice"])
    pairs_by_candidate = schema.find_mention_pairs(sentences, extraction, TAXONOMY)
    assert [
        [(pair.candidate.eventuality.text, pair.candidate.role, pair.type) for pair in pairs]
        for pairs in pairs_by_candidate
    ] == [[("snow hide ice", "subject", "Reason")], [("snow hide ice", "object", "Reason")]]
