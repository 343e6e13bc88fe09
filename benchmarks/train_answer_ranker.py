"""Fit the four linear models of question answering, model/question_answering/weights.json, and cross-validate them.

The shipped weights use this directory's model-written questions, FairytaleQA's validation split (Apache-2.0) and the
Causal News Corpus (CC0). A question that is asked without its document is an unanswerable example.
"""

import argparse
import json
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
from question_sets import (
    MIN_EVIDENCE_RECALL,
    TECHNICAL_QUESTIONS_FILE,
    LabeledQuestion,
    QuestionSet,
    Reply,
    load_question_set,
    load_sample_question_set,
    summarize_replies,
)
from scipy import optimize, sparse

from asergraph.core.document import Document
from asergraph.core.settings import Settings
from asergraph.cypher.sentences import RARITY_SCALE
from asergraph.ingest.sync.chunks import SENTENCES_PER_CHUNK
from asergraph.model.encoders.pretrained import ExtractiveReader
from asergraph.model.extraction.extractor import get_shared_extractor
from asergraph.model.question_answering.answers import find_answers, score_candidates
from asergraph.model.question_answering.candidates import AnswerCandidate
from asergraph.model.question_answering.confidence import ScoredAnswer
from asergraph.model.question_answering.mentions import find_mentions, rank_locations
from asergraph.model.question_answering.passages import (
    CONTEXT_SENTENCES,
    RetrievedSentence,
    link_sentences,
    list_document_sentences,
)
from asergraph.model.question_answering.question import Question, parse_question
from asergraph.model.question_answering.ranking import SpanReader
from asergraph.model.question_answering.terms import stem_word
from asergraph.model.question_answering.weights import WEIGHTS_FILE, Features, ModelName, load_weights
from asergraph.service.handlers.question_answering import MAX_WINDOWS

MAX_CAUSAL_PAIRS = 350
CAUSAL_PAIR_WEIGHT = 0.25  # their questions copy the sentence, so they are easier than real ones
MIN_CORRECT_F1 = 0.5
F1_EXPONENT = 4
CALIBRATED_ANSWERS = 5
FOLD_COUNT = 3

# The precision and the means of each model's Gaussian prior, which also set the weights of features that are rare.
REGULARIZATION: dict[ModelName, float] = {"location": 0.3, "span": 2.0, "relevance": 0.5, "correctness": 0.5}
LOCATION_PRIOR = {
    "coverage": 8,
    "term_share": 2,
    "previous_gain": 2,
    "context_gain": 2,
    "document_term_share": 2,
    "pronoun_gain": 3,
    "bigram_weight": 3,
    "length": -2,
    "edge=1": 1,
    "missing_name": -2,
    "other:distance=0": 3,
}
SPAN_PRIOR = {
    "location": 1,
    "topic_is_modifier": -1,
    "topic_weight": -3,
    "topic_share": -2,
    "edge=1": 1.5,
    "edge=1,head": 1,
    "edge=0.5": 0.7,
    "edge=-0.5": -1,
    "answer_cue=1,near": 2.5,
    "answer_cue=1,same": 1.5,
    "answer_cue=1,far": 0.5,
    "answer_cue=0.5,near": 1,
    "answer_cue=-1,near": -3,
    "answer_cue=-1,same": -2,
    "answer_cue=-0.5,near": -1,
    "topic_cue=-1,before,near": 2.5,
    "topic_cue=-1,before,same": 1.5,
    "topic_cue=-1,before,far": 1,
    "topic_cue=1,before,near": -3,
    "topic_cue=1,before,same": -2,
    "cause:overlap": -1,
    "effect:overlap": -1,
    "cause:explanation": 3,
    "topic_subject": 4,
    "kind=subject": -1.5,
    "kind=event": 0.7,
    "time": -1.5,
    "inner_cue=1": -1,
    "inner_cue=0.5": -0.5,
    "extra_heads": -0.5,
}
PRIOR_WEIGHTS: dict[ModelName, Features] = {
    "location": LOCATION_PRIOR,
    "span": SPAN_PRIOR,
    "relevance": {
        "context_coverage": 2,
        "bias": -1,
        "missing_name": -2,
        "topic_is_modifier": -1,
        "topic_is_argument": -1,
    },
    "correctness": {"bias": 0.5, "share_in_document": 1, "document_share": 1, "unstated_ambiguity": 1},
}

type Example = tuple[list[Features], np.ndarray, float]  # each alternative's features and reward, and a weight


@dataclass(frozen=True)
class Query:
    """A question of the set `set_name`, and the sentences that were retrieved for it."""

    set_name: str
    labeled: LabeledQuestion
    question: Question
    sentences: list[RetrievedSentence]

    @property
    def fold(self) -> int:
        """The fold of the question's document."""
        return zlib.crc32(self.labeled.document.encode()) % FOLD_COUNT

    def list_candidates(self) -> list[AnswerCandidate]:
        """Return the candidates under the current weights."""
        return find_mentions(self.question, self.sentences).list_candidates()

    def compute_f1(self, candidate: AnswerCandidate) -> float:
        """Return the F1 of `candidate`, or 0 if it is from another document."""
        is_in_document = candidate.sentence.source.document == self.labeled.document
        return self.labeled.compute_f1(candidate.text) if is_in_document else 0.0


class ChunkIndex:
    """Approximates the retrieval of /ask on the documents of `question_set`, without Neo4j."""

    def __init__(self, question_set: QuestionSet) -> None:
        self.name = question_set.name
        self.windows: list[list[RetrievedSentence]] = []
        self.postings: dict[str, list[int]] = defaultdict(list)
        documents = [Document(id, text) for id, text in question_set.documents.items()]
        for document, extraction in zip(documents, get_shared_extractor("builtin").extract(documents), strict=True):
            sentences = list_document_sentences(document.id, document.text, extraction)
            for start in range(0, len(sentences), SENTENCES_PER_CHUNK):
                stop = start + SENTENCES_PER_CHUNK
                for term in {term for sentence in sentences[start:stop] for term in sentence.terms}:
                    self.postings[term].append(len(self.windows))
                self.windows.append(sentences[max(start - CONTEXT_SENTENCES, 0) : stop + CONTEXT_SENTENCES])

    def build_query(self, labeled: LabeledQuestion, omits_document: bool = False) -> Query:
        """Return the query for `labeled`. With `omits_document`, its document is not searched, so it has no answer."""
        question, scores = parse_question(labeled.question), defaultdict(float)
        hits_by_term = [
            (term, {index for word in term.words for index in self.postings[stem_word(word)]})
            for term in question.list_search_terms()
        ]
        matches = set[int]().union(*(hits for term, hits in hits_by_term if term.is_sufficient))
        if omits_document:
            matches = {index for index in matches if self.windows[index][0].document != labeled.document}
        for term, all_hits in hits_by_term:
            for index in (hits := sorted(all_hits & matches)):
                scores[index] += term.weight * math.log(1 + RARITY_SCALE * len(matches) / len(hits))
        windows = (self.windows[index] for index, _ in Counter(scores).most_common(MAX_WINDOWS))
        sentences = link_sentences([replace(each, previous=None, next=None) for each in window] for window in windows)
        return Query(self.name, replace(labeled, answers=[]) if omits_document else labeled, question, sentences)


def load_causal_queries(path: Path) -> list[Query]:
    """Turn JSON Lines with `text` and `pairs` of `cause` and `effect` spans into queries about either span."""
    documents, questions = {}, []
    rows = (row for row in map(json.loads, path.read_text("utf-8").splitlines()) if len(row["pairs"]) == 1)
    for index, row in enumerate(islice(rows, MAX_CAUSAL_PAIRS)):
        cause, effect = (row["text"][slice(*row["pairs"][0][role])] for role in ("cause", "effect"))
        documents[str(index)] = row["text"]
        question, answer = (f"What caused {effect}?", cause) if index % 4 else (f"What came of {cause}?", effect)
        questions.append(LabeledQuestion(question, str(index), [answer]))
    return [
        replace(query, sentences=[each for each in query.sentences if each.document == query.labeled.document])
        for query in load_queries(QuestionSet(path.stem, documents, questions), adds_unanswerable=False)
    ]


def load_queries(question_set: QuestionSet, adds_unanswerable: bool) -> list[Query]:
    """Return the queries of `question_set`. With `adds_unanswerable`, half are also asked without their document."""
    index = ChunkIndex(question_set)
    answerable = [labeled for labeled in question_set.questions if labeled.answers and adds_unanswerable]
    unanswerable = [index.build_query(labeled, omits_document=True) for labeled in answerable[::2]]
    return [*map(index.build_query, question_set.questions), *unanswerable]


def iter_location_examples(queries: Sequence[Query]) -> Iterator[Example]:
    """Yield the locations of each of `queries`. Those of the sentence with most of an answer are rewarded."""
    for query in queries:
        locations, labeled = rank_locations(query.question, query.sentences), query.labeled
        sentences = {each.sentence for each in locations if each.sentence.document == labeled.document}
        recalls = {sentence: labeled.compute_recall(sentence.text) for sentence in sentences}
        if (best_recall := max(recalls.values(), default=0)) >= MIN_EVIDENCE_RECALL:
            rewards = np.array([recalls.get(each.sentence) == best_recall for each in locations], float)
            yield [each.match.features | each.features for each in locations], rewards, 1


def iter_span_examples(queries: Sequence[Query], weight: float) -> Iterator[Example]:
    """Yield, with `weight`, the candidates of each of `queries` that has a good one. They are rewarded by F1."""
    for query in queries:
        candidates = query.list_candidates()
        f1_scores = np.array([query.compute_f1(candidate) for candidate in candidates])
        if candidates and f1_scores.max() >= MIN_CORRECT_F1:
            yield [candidate.features for candidate in candidates], (f1_scores / f1_scores.max()) ** F1_EXPONENT, weight


def iter_confidence_examples(queries: Sequence[Query], reader: SpanReader) -> Iterator[tuple[ModelName, Example]]:
    """Yield the examples of both logistic models, from the answers to `queries` with and without `reader`."""

    def build_example(model: ModelName, answer: ScoredAnswer, label: bool) -> tuple[ModelName, Example]:
        return model, ([answer.features[model], {}], np.array([label, not label], float), 0.5)

    for query in queries:
        candidates, is_answerable = query.list_candidates(), bool(query.labeled.answers)
        for scored in filter(None, (score_candidates(query.question, candidates, each) for each in (None, reader))):
            yield build_example("relevance", scored[0], is_answerable)
            for answer in scored[:CALIBRATED_ANSWERS] if is_answerable else ():
                yield build_example("correctness", answer, query.compute_f1(answer.candidate) >= MIN_CORRECT_F1)


def fit_weights(model: ModelName, examples: Sequence[Example]) -> Features:
    """Return the weights of `model` that maximize the log of the expected reward of `examples`, under its prior."""
    rows = [features for alternatives, _, _ in examples for features in alternatives]
    names = sorted({name for features in rows for name in features} | PRIOR_WEIGHTS[model].keys())
    columns = {name: column for column, name in enumerate(names)}
    values = np.array([value for features in rows for value in features.values()], float)
    indexes = [columns[name] for features in rows for name in features]
    matrix = sparse.csr_array((values, indexes, np.cumsum([0, *map(len, rows)])), shape=(len(rows), len(names)))
    counts = [len(alternatives) for alternatives, _, _ in examples]
    starts = np.cumsum([0, *counts[:-1]])
    rewards = np.concatenate([rewards for _, rewards, _ in examples])
    example_weights = np.array([weight for _, _, weight in examples])
    prior, precision = np.array([PRIOR_WEIGHTS[model].get(name, 0.0) for name in names]), REGULARIZATION[model]

    def compute_loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        masses = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), counts))
        totals, rewarded = np.add.reduceat(masses, starts), np.add.reduceat(masses * rewards, starts)
        shares = np.repeat(example_weights / totals, counts) - rewards * np.repeat(example_weights / rewarded, counts)
        loss = example_weights @ np.log(totals / rewarded) + precision / 2 * np.square(weights - prior).sum()
        return loss, matrix.T @ (masses * shares) + precision * (weights - prior)

    solution = optimize.minimize(compute_loss, prior, jac=True, method="L-BFGS-B", tol=1e-6).x.round(2).tolist()
    return {name: weight for name, weight in zip(names, solution, strict=True) if weight}


def train_rankers(queries: Sequence[Query], causal_queries: Sequence[Query]) -> dict[ModelName, Features]:
    """Fit, activate and return the location and span models for `queries`. `causal_queries` train only the latter."""
    weights, answerable = load_weights(), [query for query in queries if query.labeled.answers]
    weights["location"] = fit_weights("location", list(iter_location_examples(answerable)))
    examples = [*iter_span_examples(answerable, 1), *iter_span_examples(causal_queries, CAUSAL_PAIR_WEIGHT)]
    weights["span"] = fit_weights("span", examples)
    return {"location": weights["location"], "span": weights["span"]}


def train_models(queries: Sequence[Query], causal_queries: Sequence[Query], reader: SpanReader) -> list[dict]:
    """Fit and activate all models, and return, for each fold, the rankers that were fitted without it.

    The logistic models learn from the answers of those rankers, which are not overconfident.
    """
    weights, fold_rankers = load_weights(), []
    weights.update(PRIOR_WEIGHTS)
    examples: dict[ModelName, list[Example]] = defaultdict(list)
    for fold in range(FOLD_COUNT):
        fold_rankers.append(train_rankers([query for query in queries if query.fold != fold], causal_queries))
        for model, example in iter_confidence_examples([query for query in queries if query.fold == fold], reader):
            examples[model].append(example)
    train_rankers(queries, causal_queries)
    weights |= {model: fit_weights(model, model_examples) for model, model_examples in examples.items()}
    return fold_rankers


def ask_query(query: Query, reader: SpanReader | None) -> Reply:
    """Return the reply to `query` under the current weights."""
    answers = find_answers(query.question, query.sentences, reader).answers
    passages = ((answer.text, answer.passages[0]) for answer in answers)
    return [(text, str(each[0].document), " ".join(sentence.text for sentence in each)) for text, each in passages]


def print_scores(queries: Sequence[Query], fold_rankers: Sequence[dict], reader: SpanReader) -> None:
    """Print the scores of each set's `queries`, each under the `fold_rankers` that were fitted without its document."""
    results: dict[str, list[tuple[LabeledQuestion, Reply]]] = defaultdict(list)
    for query in queries:
        load_weights().update(fold_rankers[query.fold])
        for name, each in (("reader", reader), ("no reader", None)):
            results[f"{query.set_name}, {name}"].append((query.labeled, ask_query(query, each)))
    for name, pairs in results.items():
        print(f"{name}: {summarize_replies(*zip(*pairs, strict=True))}")


def main() -> None:
    """Fit the weights on the training data that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", nargs="*", type=Path, help="question sets, as question_answering.py reads them")
    parser.add_argument("--causal-pairs", type=Path, help="sentences with cause and effect spans, as JSON Lines")
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    args = parser.parse_args()
    queries = load_queries(load_sample_question_set(), adds_unanswerable=False)  # its documents answer one another
    for path in (TECHNICAL_QUESTIONS_FILE, *args.questions):
        queries += load_queries(load_question_set(path), adds_unanswerable=True)
    causal_queries = load_causal_queries(args.causal_pairs) if args.causal_pairs else []
    reader = ExtractiveReader(Settings.model_fields["reader_model"].default)
    fold_rankers = train_models(queries, causal_queries, reader)
    args.output.write_text(json.dumps(load_weights(), indent=0) + "\n")
    print_scores(queries, fold_rankers, reader)


if __name__ == "__main__":
    main()
