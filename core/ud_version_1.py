"""Converts trees of Universal Dependencies version 1 to version 2."""

_RENAMED_LABELS = {
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dobj": "obj",
    "foreign": "flat:foreign",
    "mwe": "fixed",
    "name": "flat",
    "neg": "advmod",
    "nsubjpass": "nsubj:pass",
    "remnant": "orphan",
}
_VERSION_2_LABELS = {"obl", "obl:unmarked", "obl:agent", *_RENAMED_LABELS.values()} - {"advmod"}
_PREDICATE_TAGS = ("VERB", "AUX", "ADJ", "ADV")


def detect_ud_version(upos: list[str], labels: list[str]) -> int | None:
    """Return the UD version that a sentence's `upos` and `labels` show, or None if both versions allow them."""
    if "CONJ" in upos or not _RENAMED_LABELS.keys().isdisjoint(labels):
        return 1
    return 2 if "CCONJ" in upos or not _VERSION_2_LABELS.isdisjoint(labels) else None


def upgrade_tree(upos: list[str], heads: list[int], labels: list[str]) -> None:
    """Convert a sentence's `upos`, zero-based `heads` and `labels` from version 1 to version 2, in place."""
    for word, (head, label) in enumerate(zip(heads, labels, strict=True)):
        if upos[word] == "CONJ":
            upos[word] = "CCONJ"
        if label == "neg" and upos[word] == "DET":
            labels[word] = "det"
        elif label in ("nmod", "nmod:unmarked", "nmod:agent") and upos[head] in _PREDICATE_TAGS:
            labels[word] = label.replace("nmod", "obl")
        elif label == "cc" and head < word:  # version 1 attaches it to the first conjunct, and version 2 to the next
            conjuncts = (other for other in range(word, len(heads)) if heads[other] == head and labels[other] == "conj")
            heads[word] = next(conjuncts, head)
        else:
            labels[word] = _RENAMED_LABELS.get(label, label)
