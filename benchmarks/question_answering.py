"""Score /ask on question sets: with the reader model, without it, and with the edges ignored.

Answer F1 is SQuAD's, for the first result. Evidence at 5 is the share of questions for which the first passage of one
of five results is in the right document and has 70% of an answer's tokens in its first 600 characters.
The baseline reads the three best sentence pairs by BM25 with DistilBERT in torch.
"""

import argparse
import os
import re
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from question_sets import (
    LabeledQuestion,
    QuestionSet,
    Reply,
    load_question_set,
    load_sample_question_set,
    summarize_replies,
)

from asergraph.core.settings import Settings
from asergraph.cypher.sentences import search_sentences
from asergraph.model.question_answering.answers import find_answers
from asergraph.model.question_answering.question import parse_question
from asergraph.model.question_answering.reader_loading import DISABLED_READER, load_reader
from asergraph.model.question_answering.terms import list_content_words
from asergraph.service.handlers.question_answering import MAX_WINDOWS, convert_windows
from asergraph.service.knowledge_graph import KnowledgeGraph

BASELINE_MODEL = "distilbert/distilbert-base-cased-distilled-squad"

type System = Callable[[str], Reply]


def ask_graph(graph: KnowledgeGraph, question: str) -> Reply:
    """Return the reply of `answer_question`. Raise SystemExit if the configured reader is missing."""
    answers = graph.answer_question(question)
    if answers.warning:
        raise SystemExit(answers.warning)
    return [(answer.text, answer.evidence[0].document, answer.evidence[0].text) for answer in answers]


def ask_without_edges(graph: KnowledgeGraph, text: str) -> Reply:
    """Return the reply of the same retrieval and ranker, for sentences that have no edges."""
    question = parse_question(text)
    windows = search_sentences(graph.database, question.list_search_terms(), limit=MAX_WINDOWS)
    documents = {window.document_key: window.document for window in windows}
    sentences = convert_windows(windows)
    for sentence in sentences:
        sentence.edges = ()
    answers = find_answers(question, sentences, load_reader(graph.settings.reader_model).reader).answers
    passages = ((answer.text, answer.passages[0]) for answer in answers)
    return [(text, documents[str(each[0].document)], " ".join(one.text for one in each)) for text, each in passages]


def create_baseline(documents: dict[str, str]) -> System:
    """Return BM25 over the sentence pairs of `documents`, followed by `BASELINE_MODEL` on the best three."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(BASELINE_MODEL)
    model = transformers.AutoModelForQuestionAnswering.from_pretrained(BASELINE_MODEL).eval().requires_grad_(False)
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE passages USING fts5(text, document UNINDEXED, tokenize=porter)")
    for id, text in documents.items():
        sentences = re.split(r"(?<=[.?!])\s+|(?<=[.?!][\"'”’])\s+", " ".join(text.split()))
        pairs = list(map(" ".join, pairwise(sentences))) or sentences
        database.executemany("INSERT INTO passages VALUES (?, ?)", ((pair, id) for pair in pairs))

    def read_passage(question: str, passage: str) -> tuple[float, str]:
        inputs = tokenizer(question, passage, return_tensors="pt", return_offsets_mapping=True, truncation=True)
        first = inputs.sequence_ids().index(1)
        offsets, output = inputs.pop("offset_mapping")[0, first:-1], model(**inputs)
        probabilities = torch.outer(*(logits[0, first:-1].softmax(0) for logits in output[:2])).triu().tril(40)
        start, end = divmod(int(probabilities.argmax()), len(offsets))
        return float(probabilities.max()), passage[offsets[start, 0] : offsets[end, 1]]

    def answer_question(question: str) -> Reply:
        query = " OR ".join(f'"{word}"' for word in list_content_words(parse_question(question).topic)) or '""'
        statement = "SELECT text, document FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT 5"
        rows = database.execute(statement, (query,)).fetchall()
        _, answer = max((read_passage(question, text) for text, _ in rows[:3]), default=(0, ""))
        return [(answer, document, text) for text, document in rows]

    return answer_question


def measure_systems(systems: dict[str, System], questions: Sequence[LabeledQuestion]) -> None:
    """Print each system's scores and times. They take turns, so that they share the machine's load."""
    rows: dict[str, list[tuple[Reply, float, float]]] = {name: [] for name in systems}
    for system in systems.values():
        system(questions[0].question)  # loads the models
    for labeled in questions:
        for name, system in systems.items():
            start, cpu_start = time.perf_counter(), time.process_time()
            reply = system(labeled.question)
            rows[name].append((reply, time.process_time() - cpu_start, time.perf_counter() - start))
    for name, results in rows.items():
        replies, cpu_seconds, seconds = zip(*results, strict=True)
        print(
            f"  {name:<20} {summarize_replies(questions, replies)}; CPU {1000 * statistics.fmean(cpu_seconds):.0f} ms "
            f"without Neo4j's, median {1000 * statistics.median(seconds):.0f} ms",
            flush=True,
        )


def measure_question_set(question_set: QuestionSet, args: argparse.Namespace) -> None:
    """Measure the systems that `args` selects on `args.data`, or else on a new graph of the set's documents."""
    with tempfile.TemporaryDirectory() as directory:
        create_settings = partial(Settings.from_environment, args.data or directory)
        with (
            KnowledgeGraph(create_settings()) as graph,
            KnowledgeGraph(create_settings(reader_model=DISABLED_READER)) as plain_graph,
        ):
            try:
                if not args.data:
                    graph.add(question_set.name, question_set.documents)
                systems: dict[str, System] = {}
                for name, each in (("reader", graph), ("no reader", plain_graph)):
                    systems[name] = partial(ask_graph, each)
                    if args.edges_off:
                        systems[f"{name}, no edges"] = partial(ask_without_edges, each)
                if args.baseline:
                    systems["BM25 and DistilBERT"] = create_baseline(question_set.documents)
                questions = question_set.questions[:: args.step]
                print(f"{question_set.name}: {len(questions)} questions", flush=True)
                measure_systems(systems, questions)
            finally:
                if not args.data and graph.database.local_server:
                    graph.database.local_server.stop()


def main() -> None:
    """Print the scores of each question set."""
    parser = argparse.ArgumentParser(description=__doc__)
    sets_help = "JSON with documents (id, text) and questions (question, document, answers); default: the demo's"
    parser.add_argument("questions", nargs="*", type=Path, help=sets_help)
    parser.add_argument("--data", help="ask this existing graph, to measure latency, instead of ingesting the sets")
    parser.add_argument("--edges-off", action="store_true", help="also measure with the edges ignored")
    parser.add_argument("--baseline", action="store_true", help="also measure the baseline, which needs torch")
    parser.add_argument("--step", type=int, default=1, help="use only every STEP-th question")
    args = parser.parse_args()
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # torch's idle threads spin, which would count as its CPU time
    for question_set in map(load_question_set, args.questions) if args.questions else [load_sample_question_set()]:
        measure_question_set(question_set, args)


if __name__ == "__main__":
    main()
