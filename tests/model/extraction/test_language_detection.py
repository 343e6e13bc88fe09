import pytest

from asergraph.model.extraction.language_detection import find_foreign_passages

ENGLISH = "The ferry was late again, so we bought some chips and sat on the harbour wall until it came."
FRENCH = "Le bateau était encore en retard, alors nous avons attendu sur le quai pendant une heure."


@pytest.mark.parametrize(
    "text",
    [
        FRENCH,
        FRENCH.upper(),
        "Elle ferme la fenêtre.",
        "Mein Bruder kauft ein Fahrrad.",
        "Mi hermana trabaja mucho.",
        "Wij fietsen naar school.",
        "Il treno arriva domani.",
        "Pierre commande un café et une tarte.",
        "Ces tables sont trop petites pour nous.",
        "Anna sang ein Lied für ihre Mutter.",
        "Wczoraj padał deszcz.",
        "Мы опоздали на поезд.",
        "今天下雨了。",
        "電車が遅れました。",
        "تأخر القطار اليوم",
    ],
)
def test_a_short_document_in_another_language_is_found(text):
    assert find_foreign_passages(text) == [(0, len(text))]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Geese honk.",
        "we wait.",
        "Dan naps.",
        "I work in Rio de Janeiro.",
        "No liens deliver.",
        "I like café au lait.",
        "I bruised my elbow.",
        "Claire served moules à la crème et pommes frites.",
        "Uncle Hans ate wurst mit sauerkraut und senf.",
        "Marco cooks spaghetti aglio e olio con peperoncino.",
        "We ordered pollo con mole y frijoles de la olla.",
        "Amélie ordered the crème brûlée.",
        "omg ur sooo late lol",
        "Ah dinnae ken whit ye want, laddie.",
        "Giuseppe Verdi, Gioachino Rossini, Gaetano Donizetti",
        "CHAPTER XIV. LA BELLE ÉPOQUE",
        "¯\\_(ツ)_/¯",
        "The sign said 出口 in red.",
        "https://example.org/de/ein-langer-weg-nach-hause",
        "12 + 7 = 19",
    ],
)
def test_english_is_not_reported(text):
    assert find_foreign_passages(text) == []


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n"])
def test_adjacent_foreign_paragraphs_make_one_passage(gap):
    text = gap.join([ENGLISH, FRENCH, FRENCH, ENGLISH])
    assert [text[start:end] for start, end in find_foreign_passages(text)] == [FRENCH + gap + FRENCH]


def test_a_few_foreign_words_in_an_english_story_are_not_reported():
    assert find_foreign_passages(f"{ENGLISH}\n\n“Merci bien, madame.”\n\n{ENGLISH}") == []


def test_short_lines_join_the_surrounding_foreign_passage():
    text = f"{FRENCH}\n\nChapitre II\n\nOui.\n\n{FRENCH}"
    assert find_foreign_passages(text) == [(0, len(text))]
