"""Reads and writes CoNLL-U."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from .document import Document, Skip
from .metadata import select_metadata
from .penn_tags import get_penn_tag
from .sentence import ROOT, Sentence
from .streams import IncompleteFile
from .ud_version_1 import detect_ud_version, upgrade_tree

COLUMN_COUNT = 10
DEFAULT_PART_SIZE = 100_000

# Labels of earlier UD releases, and of parsers trained on them, and their current names.
_RENAMED_LABELS = {
    "obl:tmod": "obl:unmarked",
    "obl:npmod": "obl:unmarked",
    "nmod:tmod": "nmod:unmarked",
    "nmod:npmod": "nmod:unmarked",
}
_COMMENT = re.compile(r"#\s*(newdoc|newpar|text)(?:\s+id)?\s*(?:=\s*(.*))?")
_METADATA_COMMENT = re.compile(r"#\s*(?:meta::|(?!text|sent_id|newpar|newdoc|fault|global\.))([\w.:-]+)\s*=\s*(.*)")
_ROW_ID = re.compile(r"(?P<first>\d+)(?:-(?P<last>\d+)|(?P<empty_node>\.\d+))?")


@dataclass(slots=True)
class _SentenceBlock:
    """The comments and rows of one sentence. The offsets of `sentence` index `text`."""

    line: int
    text: str = ""
    sentence: Sentence | None = None  # None if the block is malformed or has only comments
    error: str | None = None
    starts_document: bool = False
    starts_paragraph: bool = False
    document_id: str | None = None
    comments: list[tuple[str, str]] = field(default_factory=list)  # the other `# key = value` pairs
    ud_version: int | None = None  # as the last sentence that shows it has it
    is_terminated: bool = True  # False if the input ends before the block's blank line


class _SurfaceToken(NamedTuple):
    form: str
    word_indexes: range  # more than one for a multiword token
    has_space_after: bool


def read_conllu(
    lines: Iterable[str],
    file: str,
    part_size: int = DEFAULT_PART_SIZE,
    may_refer_back: Callable[[str], bool] = lambda sentence: False,
) -> Iterator[Document | Skip]:
    """Yield a document for each `# newdoc` in `lines`, in parts of about `part_size` characters.

    A malformed sentence gives a Skip for `file`, or a final IncompleteFile if the input ends inside it. Empty nodes
    are omitted, and UD version 1 is converted. A part avoids starting at a sentence that `may_refer_back`.
    """
    part: Document | None = None
    sentences: list[Sentence] = []
    document_id, metadata, starts_paragraph, truncation = None, None, False, None
    for block in _read_blocks(lines):
        if block.starts_document:
            if part:
                yield part
            part, document_id, metadata = None, block.document_id, select_metadata(block.comments) or None
        # The neighbors of a skipped sentence must not appear adjacent.
        starts_paragraph = starts_paragraph or block.starts_paragraph or block.error is not None
        if block.error and block.is_terminated:
            yield Skip(file, block.line, block.error)
        elif block.error:
            truncation = IncompleteFile(file, block.line, f"the file ends inside a sentence that is {block.error}")
        if block.sentence is None:
            continue
        offset = 0
        if part:
            part.text += "\n\n" if starts_paragraph else " "
            is_full = len(part.text) > (part_size if starts_paragraph else 2 * part_size)
            if is_full and (starts_paragraph or len(part.text) > 3 * part_size or not may_refer_back(block.text)):
                yield replace(part, last=False)
                part, offset = None, part.offset + len(part.text)
        if part is None:
            sentences = []
            part = Document(document_id, "", block.line, offset, sentences=sentences, metadata=metadata)
        sentences.append(_shift_offsets(block.sentence, len(part.text)))
        part.text += block.text
        starts_paragraph = False
    if part:
        yield part
    if truncation:
        yield truncation


def format_document(document: Document, sentences: Sequence[Sentence], first_id: int = 1) -> str:
    """Return the CoNLL-U of `sentences`, which are those of `document` or one part of it, numbered from `first_id`."""
    text, lines, previous_end = document.text, [], None
    if sentences and document.offset == 0:
        lines.append(f"# newdoc id = {_collapse_whitespace(document.id)}" if document.id else "# newdoc")
    for sentence_id, sentence in enumerate(sentences, first_id):
        start, end = sentence.starts[0], sentence.ends[-1]
        if previous_end is None or text.count("\n", previous_end, start) > 1:
            lines.append("# newpar")
        lines += [f"# sent_id = {sentence_id}", f"# text = {_collapse_whitespace(text[start:end])}"]
        if sentence.error:
            lines.append(f"# fault = {sentence.error}")
        lines += [*_format_rows(sentence, text), ""]
        previous_end = end
    return "".join(line + "\n" for line in lines)


def normalize_label(label: str) -> str:
    """Return the lowercase name of the dependency `label` in the current UD release."""
    label = label.lower()
    return _RENAMED_LABELS.get(label, label)


def compute_word_spans(token: str, words: list[str], start: int) -> list[tuple[int, int]]:
    """Return the span of each of the `words` of `token`, which begins at `start`.

    If the words do not concatenate to the token, as in "won't", each has the span of the whole token.
    """
    if "".join(words) != token:
        return [(start, start + len(token))] * len(words)
    return list(pairwise(accumulate(map(len, words), initial=start)))


def find_tree_error(heads: Sequence[int]) -> str | None:
    """Return the reason why `heads` do not form a tree, or None if they do."""
    if not all(ROOT <= head < len(heads) for head in heads):
        return "a HEAD points outside the sentence"
    if (root_count := heads.count(ROOT)) != 1:
        return f"the sentence has {root_count} roots, not one"
    first_visited_from: dict[int, int] = {}
    for start in range(len(heads)):
        word = start
        while word != ROOT and word not in first_visited_from:
            first_visited_from[word], word = start, heads[word]
        if first_visited_from.get(word) == start:
            return "the heads form a cycle"
    return None


def _read_blocks(lines: Iterable[str]) -> Iterator[_SentenceBlock]:
    block, rows, ud_version = None, [], None
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if block and (not line or rows and line.startswith("#")):
            yield _parse_block(block, rows)
            block, rows, ud_version = None, [], block.ud_version
        if not line:
            continue
        block = block or _SentenceBlock(number, ud_version=ud_version)
        if not line.startswith("#"):
            rows.append(line.split("\t"))
        elif comment := _COMMENT.fullmatch(line):
            if comment[1] == "text":
                block.text = comment[2] or ""
            else:
                block.starts_paragraph = True
            if comment[1] == "newdoc":
                block.starts_document, block.document_id = True, comment[2] or None
        elif comment := _METADATA_COMMENT.fullmatch(line):
            block.comments.append((comment[1], comment[2]))
    if block:
        block.is_terminated = False
        if block.text and not rows:
            block.error = "missing its words"
        yield _parse_block(block, rows)


def _parse_block(block: _SentenceBlock, rows: list[list[str]]) -> _SentenceBlock:
    if rows:
        try:
            block.text, block.sentence = _build_sentence(rows, block)
        except ValueError as error:
            block.error = f"not valid CoNLL-U: {error}"
    return block


def _build_sentence(rows: list[list[str]], block: _SentenceBlock) -> tuple[str, Sentence]:
    """Return the text and the tree of `rows`, and update `block.ud_version`. Raise ValueError if they are malformed."""
    if malformed_row := next((row for row in rows if len(row) != COLUMN_COUNT), None):
        raise ValueError(f"a row needs {COLUMN_COUNT} tab-separated columns, but one has {len(malformed_row)}")
    word_rows = [row for row in rows if row[0].isdecimal()]
    if [int(row[0]) for row in word_rows] != list(range(1, len(word_rows) + 1)):
        raise ValueError("the word IDs do not count up from 1")
    if not all(row[6].isdecimal() and row[7] != "_" for row in word_rows):
        raise ValueError("a word has no HEAD or DEPREL")
    heads = [int(row[6]) - 1 for row in word_rows]
    if tree_error := find_tree_error(heads):
        raise ValueError(tree_error)
    forms = [row[1] for row in word_rows]
    lemmas = [row[1] if row[2] == "_" else row[2] for row in word_rows]
    upos = [row[3].upper() for row in word_rows]
    labels = [normalize_label(row[7]) for row in word_rows]
    block.ud_version = detect_ud_version(upos, labels) or block.ud_version
    if block.ud_version != 2:
        upgrade_tree(upos, heads, labels)
    xpos = [
        get_penn_tag(row[1], lemma, tag, row[4], row[5], label)
        for row, lemma, tag, label in zip(word_rows, lemmas, upos, labels, strict=True)
    ]
    tokens = list(_read_surface_tokens(rows, len(forms)))
    text, token_starts = _align_tokens(tokens, block.text)
    spans = [
        span
        for token, start in zip(tokens, token_starts, strict=True)
        for span in compute_word_spans(token.form, [forms[index] for index in token.word_indexes], start)
    ]
    starts, ends = map(list, zip(*spans, strict=True))
    multiword_tokens = [(words[0], words[-1]) for _, words, _ in tokens if len(words) > 1] or None
    return text, Sentence(forms, lemmas, upos, xpos, heads, labels, starts, ends, multiword_tokens=multiword_tokens)


def _read_surface_tokens(rows: list[list[str]], word_count: int) -> Iterator[_SurfaceToken]:
    covered_count = 0
    for row in rows:
        if not (row_id := _ROW_ID.fullmatch(row[0])):
            raise ValueError(f"{row[0][:20]!r} is not an ID")
        first, last = int(row_id["first"]), int(row_id["last"] or row_id["first"])
        if row_id["empty_node"] or last <= covered_count:
            continue
        if first != covered_count + 1 or last > word_count:
            raise ValueError(f"the range {row[0]} does not match its words")
        yield _SurfaceToken(row[1], range(covered_count, last), "SpaceAfter=No" not in row[9])
        covered_count = last


def _align_tokens(tokens: list[_SurfaceToken], text: str) -> tuple[str, list[int]]:
    """Return `text` and the offset of each token in it. If the two differ, the text is rebuilt from `tokens`."""
    if text.replace(" ", "") == "".join(token.form for token in tokens):
        starts, end = [], 0
        for token in tokens:
            if (start := text.find(token.form, end)) < 0:
                break
            starts.append(start)
            end = start + len(token.form)
        else:
            return text, starts
    pieces = [token.form + " " * token.has_space_after for token in tokens[:-1]]
    return "".join(pieces) + tokens[-1].form, list(accumulate(map(len, pieces), initial=0))


def _format_rows(sentence: Sentence, text: str) -> Iterator[str]:
    last_word_by_first = dict(sentence.multiword_tokens or ())
    token_end = -1  # the last word index of the current multiword token

    def format_misc(last_word: int) -> str:
        end = sentence.ends[last_word]
        return "SpaceAfter=No" if text[end : end + 1].strip() else "_"

    for index, form in enumerate(sentence.forms):
        if index in last_word_by_first:
            token_end = last_word_by_first[index]
            token = text[sentence.starts[index] : sentence.ends[token_end]]
            yield "\t".join([f"{index + 1}-{token_end + 1}", token, *"_" * 7, format_misc(token_end)])
        tags = f"{sentence.lemmas[index]}\t{sentence.upos[index]}\t{sentence.xpos[index]}"
        misc = "_" if index <= token_end else format_misc(index)
        yield f"{index + 1}\t{form}\t{tags}\t_\t{sentence.heads[index] + 1}\t{sentence.labels[index]}\t_\t{misc}"


def _shift_offsets(sentence: Sentence, distance: int) -> Sentence:
    starts, ends = [start + distance for start in sentence.starts], [end + distance for end in sentence.ends]
    return replace(sentence, starts=starts, ends=ends)


def _collapse_whitespace(text: str) -> str:
    return " ".join(text.split())
