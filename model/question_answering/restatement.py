"""Restates a question's topic as a statement, since extraction gives no eventuality for a question."""

from ..extraction.tree import SUBJECT_LABELS, DependencyTree
from ..parser import load_parser
from .question import Question


def restate_topic(question: Question) -> str:
    """Return "the API was slow" for "Why was the API slow?", and the topic itself if it has no inversion."""
    for sentence in load_parser("builtin").parse([question.text])[0][:1]:
        tree = DependencyTree(sentence)
        subject = next((word for word, label in enumerate(tree.labels) if label in SUBJECT_LABELS), None)
        if subject is not None and tree.words[0] in ("why", "how", "when") and tree.upos[1:2] == ["AUX"]:
            subtree = tree.get_subtree(subject)
            start, end = sentence.starts[min(subtree)], sentence.ends[max(subtree)]
            text = question.text
            return f"{text[start:end]} {text[sentence.starts[1] : start].strip()}{text[end:].rstrip('?')}"
    return question.topic
