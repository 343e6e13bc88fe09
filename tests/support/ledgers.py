"""Builds small parsed corpora and imports, and reads whole graphs as comparable values."""

from collections import Counter
from fractions import Fraction

import pyarrow as pa

from asergraph.core.conllu import read_conllu
from asergraph.core.eventuality import compute_eventuality_id
from asergraph.cypher.provenance import read_stats
from asergraph.ingest.ledger.imports import EDGE_SCHEMA, NODE_SCHEMA, replace_import
from asergraph.ingest.pipeline import ingest_documents
from asergraph.ingest.sync import modify_ledger
from asergraph.model.extraction.extractor import Extractor

PAST_TENSES = {"sleep": "slept", "run": "ran", "sing": "sang", "wait": "waited"}


def build_sentence(main_clause, subordinate_clause=None, connective="because"):
    """Return CoNLL-U such as that of "we slept because they run". A clause is a subject and a verb of PAST_TENSES."""
    tokens = _build_clause_tokens(main_clause, 1, 0, "root")
    if subordinate_clause:
        tokens.append((connective, connective, "SCONJ", "IN", 5, "mark"))
        tokens += _build_clause_tokens(subordinate_clause, 4, 2, "advcl")
    tokens.append((".", ".", "PUNCT", ".", 2, "punct"))
    lines = [f"# text = {' '.join(token[0] for token in tokens[:-1])}."]
    for token_id, (form, lemma, upos, xpos, head, label) in enumerate(tokens, 1):
        lines.append(f"{token_id}\t{form}\t{lemma}\t{upos}\t{xpos}\t_\t{head}\t{label}\t_\t_")
    return "\n".join(lines) + "\n\n"


def _build_clause_tokens(clause, first_token_id, head, label):
    subject, verb = clause.split()
    lemma = next(lemma for lemma, past in PAST_TENSES.items() if verb in (lemma, past))
    tags = ("PRON", "PRP") if subject.lower() in ("we", "they", "you") else ("PROPN", "NNP")
    return [
        (subject, subject.lower(), *tags, first_token_id + 1, "nsubj"),
        (verb, lemma, "VERB", "VBP" if verb == lemma else "VBD", head, label),
    ]


SLEEP_ID, RUN_ID = compute_eventuality_id("we sleep"), compute_eventuality_id("they run")
REASON_SENTENCE = build_sentence("we slept", "they ran")


def build_random_sentences(rng, count, subjects=("we", "they")):
    """Return the CoNLL-U of `count` sentences about `subjects`, most of which have two clauses."""

    def draw_clause():
        return f"{rng.choice(subjects)} {rng.choice([*PAST_TENSES, *PAST_TENSES.values()])}"

    return "".join(
        build_sentence(draw_clause(), draw_clause() if rng.random() < 0.8 else None, rng.choice(["because", "if"]))
        for _ in range(count)
    )


def build_document(id, sentences):
    """Return the CoNLL-U `sentences` as a document, with `id` unless it is None."""
    return (f"# newdoc id = {id}\n" if id else "# newdoc\n") + sentences


def parse_conllu(conllu):
    """Return the documents of the string `conllu`."""
    return list(read_conllu(conllu.splitlines(), "test"))


def write_corpus(path, rng, documents, sentences, names):
    """Write `documents` documents of `sentences` sentences, with `names` distinct proper nouns, and return `path`."""
    subjects = ["we", "they", *(f"Tom{index}" for index in range(names))]
    bodies = (build_random_sentences(rng, sentences, subjects) for _ in range(documents))
    path.write_text("".join(build_document(f"d{index}", body) for index, body in enumerate(bodies)))
    return path


def add_documents(database, source, *documents):
    """Ingest `documents`, which are pairs of an id and CoNLL-U sentences, into the named `source`."""
    return ingest_documents(database, source, parse_conllu("".join(build_document(*pair) for pair in documents)))


def remove_source(database, name):
    """Remove the source `name` from the ledger and the graph."""
    with modify_ledger(database) as ledger:
        ledger.sources.remove_source(name)


def import_graph(database, name, nodes, edges=(), min_frequency=0):
    """Import `nodes` and `edges` as the source `name`.

    A node is (alias, text, frequency[, other columns]), and an edge is (head alias, type, tail alias, weight, origin[,
    hedged weight]).
    """

    def build_node_row(alias, text, frequency, columns=()):
        row = {"alias": alias, "id": compute_eventuality_id(text), "text": text, "name": text, "frequency": frequency}
        return row | {"pattern": "unknown", "negated": False, "structure": ""} | dict(columns)

    edge_columns = ("line", "head", "type", "tail", "weight", "origin", "hedged_weight")
    edge_rows = [dict(zip(edge_columns, (line, *edge), strict=False)) for line, edge in enumerate(edges, 1)]
    node_batch = pa.RecordBatch.from_pylist([build_node_row(*node) for node in nodes], NODE_SCHEMA)
    edge_batch = pa.RecordBatch.from_pylist(edge_rows, EDGE_SCHEMA)
    with modify_ledger(database) as ledger:
        content_key = compute_eventuality_id(repr((nodes, edges, min_frequency)))
        return replace_import(ledger, name, content_key, [node_batch], [edge_batch], min_frequency)


def take_snapshot(database):
    """Return every node and edge with all its properties, and the statistics without their version."""
    nodes = database.read("MATCH (n) WHERE NOT n:AsergraphLedger RETURN labels(n), properties(n)")
    edges = database.read("MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r)")
    return {
        "nodes": sorted(((sorted(labels), sorted(values.items())) for labels, values in nodes), key=repr),
        "edges": sorted(((*key, sorted(values.items())) for *key, values in edges), key=repr),
        "stats": read_stats(database) | {"version": None},
    }


def read_frequencies(database):
    """Return the frequency of each eventuality, by its text."""
    return dict(database.read("MATCH (n:Eventuality:Asergraph) RETURN n.text, n.frequency"))


def read_weights(database):
    """Return the weight of each edge, by its head's text, type and tail's text."""
    records = database.read("MATCH (a:Eventuality)-[r]->(b:Eventuality) RETURN a.text, type(r), b.text, r.weight")
    return {(head, type, tail): weight for head, type, tail, weight in records}


def assert_graph_totals(database, texts, imports=()):
    """Assert that the graph is the exact sum of the CoNLL-U `texts` and the (nodes, edges) pairs of `imports`."""
    frequencies, weights = Counter(), Counter()
    for extraction in Extractor().extract(parse_conllu("".join(build_document(None, text) for text in texts))):
        node_texts = [eventuality.text for eventuality in extraction.eventualities]
        frequencies.update(node_texts)
        weights.update((node_texts[r.head], r.type, node_texts[r.tail]) for r in extraction.relations)
    for nodes, edges in imports:
        for _, text, frequency in nodes:
            frequencies[text] += Fraction(repr(frequency))
        for head, type, tail, weight, *_ in edges:
            weights[head, type, tail] += Fraction(repr(weight))
    assert read_frequencies(database) == {text: float(total) for text, total in frequencies.items()}
    assert read_weights(database) == {edge: float(total) for edge, total in weights.items()}
