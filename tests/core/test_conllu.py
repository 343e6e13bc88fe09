import io

import pytest
from support.treebank import build_tiny_treebank, format_conllu

from asergraph.core.conllu import format_document, read_conllu
from asergraph.core.document import Skip
from asergraph.core.penn_tags import derive_penn_tag

RAIN = format_conllu("It it PRON PRP 2 nsubj", "rains rain VERB VBZ 0 root")
STAY = format_conllu("We we PRON PRP 2 nsubj", "stay stay VERB VBP 0 root")


def read_content(text, **options):
    return list(read_conllu(io.StringIO(text, newline=""), "trees.conllu", **options))


def get_word_texts(document):
    return [document.text[a:b] for s in document.sentences for a, b in zip(s.starts, s.ends, strict=True)]


def test_documents_and_paragraphs():
    first, second = read_content(f"# newdoc id = a b\n{RAIN}{STAY}# newpar\n{RAIN}# newdoc\n{STAY}")
    assert (first.id, first.text) == ("a b", "It rains We stay\n\nIt rains")
    assert (second.id, second.text, second.line) == (None, "We stay", 12)
    assert get_word_texts(first) == ["It", "rains", "We", "stay", "It", "rains"]
    assert first.sentences[1].heads == [1, -1]


def test_crlf_extra_blank_lines_and_no_final_newline():
    content = f"\n{RAIN} \n\n{STAY}".rstrip().replace("\n", "\r\n")
    assert read_content(content)[0].sentences == read_content(RAIN + STAY)[0].sentences


def test_a_multiword_token_is_shared_among_its_words():
    document = read_content(build_tiny_treebank())[0]
    assert get_word_texts(document)[-5:] == ["We", "do", "n't", "sing", "."]
    assert document.text.endswith("We don't sing .")


def test_words_that_do_not_concatenate_to_token_share_its_span():
    empty_columns = "\t_" * 8
    words = format_conllu("will will AUX MD 0 root", "not not PART RB 1 advmod").rstrip()
    (document,) = read_content(f"1-2\twon't{empty_columns}\n{words}\n2.1\tgo{empty_columns}\n")
    assert get_word_texts(document) == ["won't", "won't"]
    assert document.sentences[0].forms == ["will", "not"]


def test_text_comment_that_differs_from_words_is_ignored():
    assert read_content("# text = Something else\n" + RAIN.replace("_\n2", "SpaceAfter=No\n2"))[0].text == "Itrains"


@pytest.mark.parametrize(
    ("malformed", "reason"),
    [
        (RAIN.replace("\t", " "), "tab-separated"),
        (RAIN.replace("\t2\tnsubj", "\t0\tnsubj"), "2 roots"),
        (RAIN.replace("\t2\tnsubj", "\t7\tnsubj"), "outside"),
        (RAIN.replace("\t2\tnsubj", "\t1\tnsubj"), "cycle"),
        (RAIN.replace("\t2\tnsubj", "\t_\t_"), "no HEAD"),
        (RAIN.replace("2\trains", "3\trains"), "count up"),
        ("1-9\tIt" + "\t_" * 8 + "\n" + RAIN, "range"),
    ],
)
def test_malformed_sentence_is_skipped_and_separates_its_neighbors(malformed, reason):
    skip, document = read_content(STAY + malformed + STAY)
    assert isinstance(skip, Skip)
    assert skip.line == 4
    assert reason in skip.reason
    assert document.text == "We stay\n\nWe stay"


def test_parts_concatenate_to_document():
    text = f"# newpar\n{RAIN}{STAY}" * 20
    parts = read_content(text, part_size=60)
    assert [part.last for part in parts] == [False] * (len(parts) - 1) + [True]
    full_text = read_content(text)[0].text
    assert len(parts) > 3
    assert "".join(part.text for part in parts) == full_text
    assert all(full_text.startswith(part.text, part.offset) for part in parts)


def test_formatted_document_round_trips():
    (document,) = read_content(f"# newdoc id = 7\n{build_tiny_treebank()}# newpar\n{RAIN}")
    assert read_content(format_document(document, document.sentences)) == [document]


@pytest.mark.parametrize(("token", "forms"), [("won't", ("will", "not")), ("can't", ("ca", "n't"))])
def test_multiword_token_rows_are_written_back(token, forms):
    rows = [
        f"1-2\t{token}" + "\t_" * 7 + "\tSpaceAfter=No",
        f"1\t{forms[0]}\twill\tAUX\tMD\t_\t0\troot\t_\t_",
        f"2\t{forms[1]}\tnot\tPART\tRB\t_\t1\tadvmod\t_\t_",
        "3\t!\t!\tPUNCT\t.\t_\t1\tpunct\t_\t_",
    ]
    (document,) = read_content("\n".join(rows))
    assert format_document(document, document.sentences).splitlines()[-6:] == [f"# text = {token}!", *rows, ""]


@pytest.mark.parametrize("form", [" ", "  ", "\xa0", ""])
@pytest.mark.parametrize("comment", ["", "# text = It rains\n"])
def test_sentence_may_end_with_whitespace_token(form, comment):
    (document,) = read_content(f"{comment}{RAIN.rstrip()}\n3\t{form}\t_\tSPACE\t_SP\t_\t2\tdep\t_\t_\n\n{STAY}")
    assert get_word_texts(document) == ["It", "rains", form, "We", "stay"]


def test_missing_tags_and_old_labels():
    (document,) = read_content(format_conllu("Leave _ VERB _ 0 root", "today today NOUN Ncfs 1 obl:tmod"))
    (sentence,) = document.sentences
    assert (sentence.lemmas[0], sentence.xpos, sentence.labels[1]) == ("Leave", ["VBP", "NN"], "obl:unmarked")


@pytest.mark.parametrize(
    "word",
    [
        "eaten eat VERB Tense=Past|VerbForm=Part root VBN",
        "eating eat VERB Tense=Pres|VerbForm=Part root VBG",
        "ate eat VERB Tense=Past|VerbForm=Fin root VBD",
        "eats eat VERB _ root VBZ",
        "Eat eat VERB Mood=Imp|VerbForm=Fin root VB",
        "ca can AUX VerbForm=Fin aux MD",
        "taller tall ADJ Degree=Cmp amod JJR",
        "mice mouse NOUN Number=Plur obj NNS",
        "her her PRON _ nmod:poss PRP$",
        "that that PRON PronType=Rel nsubj WDT",
        "why why ADV _ advmod WRB",
        "up up ADP _ compound:prt RP",
    ],
)
def test_penn_tags_from_universal_ones(word):
    *columns, expected = word.split()
    assert derive_penn_tag(*columns) == expected
