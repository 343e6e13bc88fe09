"""Generates a connection in the format of ASER 2.x.

Its rows are random clauses of some 100,000 shapes, some of which become equal when normalized, and a few heads have
very many edges.
"""

import json
import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha1
from itertools import product
from pathlib import Path

from asergraph.ingest.exchange.aser.schema import ASER_2, WEIGHT_COLUMNS
from asergraph.ingest.exchange.aser.writer import create_table

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
VOCABULARY = ["".join(parts) + "n" for parts in product(SYLLABLES, SYLLABLES, SYLLABLES[:10])]
PRONOUNS = ["i", "you", "he", "she", "we", "they", "it"]
AUXILIARIES = [
    [],
    [],
    [],
    [("do", "VBP", "aux"), ("not", "RB", "neg")],
    [("will", "MD", "aux")],
    [("can", "MD", "aux")],
]

type TaggedWords = list[
    tuple[str, str, str, int]
]  # lemma, tag, label, and the distance to its head (0 if that is the verb)


def sample_word(rng: random.Random) -> str:
    """Return a word of VOCABULARY, drawn by `rng` from a skewed distribution."""
    return VOCABULARY[int(len(VOCABULARY) * rng.random() ** 3)]


def sample_noun_phrase(rng: random.Random, label: str, pronoun_probability: float) -> TaggedWords:
    """Return a noun phrase whose head has `label`. It is a pronoun with probability `pronoun_probability`."""
    if rng.random() < pronoun_probability:
        return [(rng.choice(PRONOUNS), "PRP", label, 0)]
    premodifiers = rng.choice([[], [("the", "DT", "det")], [("a", "DT", "det")], [("you", "PRP$", "nmod:poss")]])
    if rng.random() < 0.2:
        premodifiers = [*premodifiers, (sample_word(rng), "JJ", "amod")]
    modifiers = [(*word, len(premodifiers) - index) for index, word in enumerate(premodifiers)]
    return [*modifiers, (sample_word(rng), rng.choice(["NN", "NN", "NNS"]), label, 0)]


def generate_eventuality(rng: random.Random, number: int) -> tuple[object, ...]:
    """Return a random row of the Eventualities table, whose id is derived from `number`."""
    auxiliaries = rng.choice(AUXILIARIES)
    words = sample_noun_phrase(rng, "nsubj", 0.7) + [(*word, 0) for word in auxiliaries]
    verb, pattern = len(words), "s-v"
    words.append((sample_word(rng), "VB" if auxiliaries else rng.choice(["VBP", "VBD"]), "root", 0))
    if rng.random() < 0.85:
        words, pattern = words + sample_noun_phrase(rng, "dobj", 0.1), "s-v-o"
    if rng.random() < 0.25:
        phrase = sample_noun_phrase(rng, "nmod", 0.1)
        words += [(rng.choice(["in", "with", "for"]), "IN", "case", len(phrase)), *phrase]
    lemmas = [word[0] for word in words]
    edges = [
        [index + distance if distance else verb, label, index]
        for index, (_, _, label, distance) in enumerate(words)
        if index != verb
    ]
    skeleton = [index for index, word in enumerate(words) if word[2] in ("nsubj", "root", "dobj")]
    info = {
        "_dependencies": edges,
        "words": lemmas,
        "pos_tags": [word[1] for word in words],
        "_ners": ["O"] * len(words),
        "_mentions": {},
        "_verb_indices": [verb],
        "_skeleton_indices": skeleton,
        "_skeleton_dependency_indices": [index for index, edge in enumerate(edges) if edge[2] in skeleton],
    }
    columns = pattern, lemmas[verb], " ".join(lemmas[index] for index in skeleton), " ".join(lemmas)
    return hash_key(number), int(rng.paretovariate(1.2)), *columns, json.dumps(info).encode()


def hash_key(key: object) -> str:
    """Return an id in ASER's format for `key`."""
    return sha1(str(key).encode()).hexdigest()


def generate_relations(rng: random.Random, eventualities: int, edges: int) -> Iterator[list[object]]:
    """Yield Relations rows among `eventualities` nodes with `edges` positive weights. One row in four has two."""
    while edges > 0:
        weights = [0.0] * len(WEIGHT_COLUMNS)
        for column in rng.sample(range(len(WEIGHT_COLUMNS)), min(edges, rng.choice([1, 1, 1, 2]))):
            weights[column] = rng.choice([0.25, 0.5, 1.0, 1.0, 1.0, 2.0])
            edges -= 1
        head, tail = (hash_key(int(eventualities * rng.random() ** power)) for power in (3, 1))
        yield [hash_key(edges), head, tail, *weights]


def generate(file: Path, eventualities: int, edges: int) -> None:
    """Write the KG.db `file` with `eventualities` rows and `edges` edges, deterministically."""
    rng, partial_path = random.Random(0), file.with_suffix(".partial")
    partial_path.unlink(missing_ok=True)
    with closing(sqlite3.connect(partial_path)) as connection, connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000")
        nodes = (generate_eventuality(rng, number) for number in range(eventualities))
        connection.executemany(create_table(connection, "Eventualities", ASER_2.eventuality_columns), nodes)
        connection.executemany(
            create_table(connection, "Relations", ASER_2.relation_columns),
            generate_relations(rng, eventualities, edges),
        )
    partial_path.rename(file)
