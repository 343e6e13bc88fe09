"""Questions with reference answers, and the metrics of `question_answering.py` and `train_answer_ranker.py`."""

import json
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from asergraph.cli.sample_graph import load_sample_records
from asergraph.core.lexicon import ARTICLES

SAMPLE_QUESTIONS_FILE = Path(__file__).with_name("sample_questions.jsonl")
TECHNICAL_QUESTIONS_FILE = Path(__file__).with_name("technical_questions.json")

MAX_PASSAGE_LENGTH = 600
MIN_EVIDENCE_RECALL = 0.7

type Reply = list[tuple[str, str | None, str]]  # for each result: its text, and its passage's document and text


@dataclass(frozen=True)
class LabeledQuestion:
    """A `question` about the document with the id `document`, and its reference `answers`, if it has any."""

    question: str
    document: str
    answers: list[str]

    def compute_f1(self, text: str) -> float:
        """Return the highest token F1 of `text` against an answer."""
        tokens = count_tokens(text)
        references = map(count_tokens, self.answers)
        return max(2 * (tokens & each).total() / max(tokens.total() + each.total(), 1) for each in references)

    def compute_recall(self, text: str) -> float:
        """Return the highest share of an answer's tokens that `text` has."""
        tokens = count_tokens(text)
        return max((tokens & each).total() / max(each.total(), 1) for each in map(count_tokens, self.answers))

    def score_reply(self, reply: Reply) -> tuple[float, bool]:
        """Return the answer F1 of `reply`, and whether it has the evidence among its first five results."""
        passages = (text[:MAX_PASSAGE_LENGTH] for _, document, text in reply[:5] if document == self.document)
        has_evidence = any(self.compute_recall(text) >= MIN_EVIDENCE_RECALL for text in passages)
        return self.compute_f1(reply[0][0]) if reply else 0.0, has_evidence


@dataclass(frozen=True)
class QuestionSet:
    """The texts of `documents` by id, and the `questions` about them."""

    name: str
    documents: dict[str, str]
    questions: list[LabeledQuestion]


def count_tokens(text: str) -> Counter[str]:
    """Count the lowercase words of `text`, except articles."""
    return Counter(word for word in re.findall(r"\w+", text.lower()) if word not in ARTICLES)


def summarize_replies(questions: Sequence[LabeledQuestion], replies: Sequence[Reply]) -> str:
    """Return the mean scores of the `replies` to `questions`, and the share of empty ones, as a line of text."""
    pairs = list(zip(questions, replies, strict=True))
    rows = [(*labeled.score_reply(reply), not reply) for labeled, reply in pairs if labeled.answers]
    summary = "F1 {:.3f}, evidence {:.3f}, empty {:.3f}".format(*map(statistics.fmean, zip(*rows, strict=True)))
    unanswerable = [not reply for labeled, reply in pairs if not labeled.answers]
    return summary + (f"; unanswerable: empty {statistics.fmean(unanswerable):.3f}" if unanswerable else "")


def load_question_set(path: Path) -> QuestionSet:
    """Read a JSON object with `documents` (`id`, `text`) and `questions` (`question`, `document`, `answers`)."""
    data = json.loads(path.read_bytes())
    documents = {document["id"]: document["text"] for document in data["documents"]}
    return QuestionSet(path.stem, documents, [LabeledQuestion(**question) for question in data["questions"]])


def load_sample_question_set() -> QuestionSet:
    """Return the model-written questions on the demo's incident reports and reviews."""
    documents = {record["id"]: record["text"] for records in load_sample_records().values() for record in records}
    lines = SAMPLE_QUESTIONS_FILE.read_text("utf-8").splitlines()
    return QuestionSet("sample", documents, [LabeledQuestion(**json.loads(line)) for line in lines])
