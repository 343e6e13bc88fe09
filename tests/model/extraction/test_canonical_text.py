from support.written_parses import parse_text

from asergraph.model.extraction.canonical_text import canonicalize_clause, order_clause


def test_preselected_words_get_the_text_that_extraction_gives():
    _, [sentence] = parse_text("That/DT/obj the/DT/det/cat cat/NN/nsubj did=do/VBD/aux n't/RB/advmod eat/VB/root .")
    kept = range(6)
    canonical = canonicalize_clause(sentence, kept)
    assert (canonical.text, canonical.is_negated) == ("cat not eat that", True)
    assert canonical.structure == "NOUN/2/nsubj PART/2/advmod VERB/-1/root DET/2/obj"
    assert order_clause(sentence, kept) == [1, 2, 3, 4, 5, 0]


def test_a_word_whose_head_is_dropped_attaches_to_the_nearest_kept_ancestor():
    _, [sentence] = parse_text("we/PRP/nsubj ran=run/VBD/root very/RB/advmod/far far/RB/advmod")
    assert canonicalize_clause(sentence, [0, 1, 2]).structure == "PRON/1/nsubj VERB/-1/root ADV/1/advmod"
