"""Resolves the value of `head` or `tail` to a node."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from ..core.eventuality import ID_BYTES, NOUN_PHRASE_PATTERN, EventualityOccurrence, compute_eventuality_id
from ..core.lexicon import NEGATIONS
from ..core.results import Eventuality, Named
from ..cypher import lookup, provenance, search
from ..cypher.database import Neo4jDatabase
from ..model.extraction.extractor import get_shared_extractor
from ..model.normalization import SENTENCE_BREAK, normalize_text
from ..model.normalization.lexicon import is_known_word
from ..model.question_answering.terms import list_content_words, list_terms
from .errors import SeveralEventualitiesError, UnknownEventualityError
from .schemas.rendering import replace_unprintable

MAX_SUGGESTIONS = 5
MAX_QUOTED_LENGTH = 100

_ID_PATTERN = re.compile(f"[0-9a-f]{{{2 * ID_BYTES}}}")
_BARE_CONTRACTIONS = "(?:do|does|did|is|are|was|were|has|have|had|could|would|should|must|need|ca|wo|ai)nt"
_NEGATION_PATTERN = re.compile(
    rf"n['’`]t\b|\b(?:{'|'.join(sorted(NEGATIONS))}|{_BARE_CONTRACTIONS})\b(?!-)", re.IGNORECASE
)
_SENTENCE_END_PATTERN = re.compile(r"""[.!?…]["'”’)]*$""")
_OMITTED_WORDS = {("det", lemma) for lemma in ("a", "an", "the")} | {
    ("aux", lemma) for lemma in ("be", "do", "have", "will")
}


class NodeResolver:
    """Resolves references against `database`: an id, an import's original id, a node's text, or plain English."""

    def __init__(self, database: Neo4jDatabase, parser_name: str) -> None:
        self.database, self.parser_name = database, parser_name

    def resolve_node(self, reference: str, field: str = "head") -> Eventuality:
        """Return the node of `reference`. `field` names the request field in errors.

        Raise `UnknownEventualityError` if there is none, or `SeveralEventualitiesError` if it is ambiguous.
        """
        node, _ = self.resolve_and_fetch(
            reference, field, lambda node_id: (lookup.find_node(self.database, node_id), None)
        )
        return node

    def resolve_and_fetch[Result](
        self, reference: str, field: str, fetch: Callable[[str], tuple[Eventuality | None, Result]]
    ) -> tuple[Eventuality, Result]:
        """Like `resolve_node`, but `fetch(id)` returns the node or None together with a result, in one round trip."""
        tried_ids = set()
        for node_id in self._iter_candidate_ids(reference, field):
            if node_id not in tried_ids:
                node, result = fetch(node_id)
                if node:
                    return node, result
                tried_ids.add(node_id)
        text = " ".join(reference.split())
        occurrences = self.extract_eventualities(reference)
        if len(occurrences) > 1:
            raise _build_ambiguity_error(field, f"holds {len(occurrences)} eventualities", occurrences)
        raise self._build_unknown_error(field, text, occurrences)

    def guess_node_id(self, reference: str, field: str) -> str:
        """Return the first id that `resolve_node` would try for `reference`."""
        return next(self._iter_candidate_ids(reference, field))

    def extract_eventualities(self, text: str) -> tuple[EventualityOccurrence, ...]:
        """Return the distinct eventualities of the short English `text`, as ingest would extract them."""
        return _extract_eventualities(self.parser_name, text)

    def lemmatize_query(self, text: str) -> list[str]:
        """Return the lemmas of the short English `text`, without the words that a node's text omits."""
        parser = get_shared_extractor(self.parser_name, check_language=False).parser
        (sentences,) = parser.parse([_restore_case(" ".join(text.split()))])
        return [
            lemma
            for sentence in sentences
            for lemma, upos, label in zip(map(str.lower, sentence.lemmas), sentence.upos, sentence.labels, strict=True)
            if upos != "PUNCT" and (label, lemma) not in _OMITTED_WORDS
        ]

    def _iter_candidate_ids(self, reference: str, field: str) -> Iterator[str]:
        """Yield the ids that `reference` may denote, best first. Parsing and alias lookups are lazy."""
        text = " ".join(reference.split())
        if _ID_PATTERN.fullmatch(text):
            yield text
        text_id = compute_eventuality_id(text) if text == text.lower() else ""
        if " " not in text:  # one word is usually an alias, but a node with that text takes precedence
            yield from self._resolve_alias(reference, field, overriding_id=text_id)
        if text_id:
            yield text_id
        if len(occurrences := self.extract_eventualities(reference)) < 2:
            yield from (occurrence.id for occurrence in occurrences)
            yield compute_eventuality_id(text.lower().rstrip(".! "))
        yield compute_eventuality_id(reference)
        if " " in text:
            yield from self._resolve_alias(reference, field)

    def _resolve_alias(self, alias: str, field: str, overriding_id: str = "") -> list[str]:
        node_ids = provenance.resolve_alias(self.database, alias, overriding_id)
        if len(node_ids) > 1:
            nodes = [node for node_id in node_ids if (node := lookup.find_node(self.database, node_id))]
            raise _build_ambiguity_error(field, "is an id in several imports", nodes)
        return node_ids

    def _build_unknown_error(
        self, field: str, text: str, occurrences: Sequence[EventualityOccurrence]
    ) -> UnknownEventualityError:
        search_text = occurrences[0].text if occurrences else text
        is_negated = bool(_NEGATION_PATTERN.search(search_text))
        nodes = search.suggest_nodes(self.database, search_text, 4 * MAX_SUGGESTIONS)
        nodes = [node for node in nodes if _shares_content_word(search_text, node)]
        nodes = sorted(nodes, key=lambda node: node.negated != is_negated)[:MAX_SUGGESTIONS]
        if occurrences:
            message = f"The {field} {_quote_text(text)} (read as {_quote_text(search_text)}) is not in the graph."
        else:
            message = f"The {field} {_quote_text(text)} is no known id or text, and no statement or noun phrase."
        if nodes:
            message += f"\nNearest: {', '.join(_quote_text(node.name) for node in nodes)}."
        return UnknownEventualityError(message, field, nodes)


@lru_cache(maxsize=10_000)
def _extract_eventualities(parser_name: str, text: str) -> tuple[EventualityOccurrence, ...]:
    text = re.sub(rf"[^\S{SENTENCE_BREAK}]+", " ", normalize_text(text).text).strip()
    # Parsers are most accurate on capitalized, punctuated sentences.
    sentence = _restore_case(text)
    sentence += "" if _SENTENCE_END_PATTERN.search(sentence) else "."
    extractor = get_shared_extractor(parser_name, check_language=False)  # the graph may have been built without it
    occurrences = extractor.extract_text(sentence).eventualities
    if not occurrences and sentence != text:
        occurrences = extractor.extract_text(text).eventualities
    if not occurrences:  # a noun phrase is an eventuality only as the argument of a causal construction
        arguments = extractor.extract_text(f"The trip was cancelled due to {text.rstrip('. ')}.").eventualities
        occurrences = [
            argument
            for argument in arguments
            if argument.pattern == NOUN_PHRASE_PATTERN and _spans_text(argument, text)
        ]
    # "Smoking causes cancer" denotes its clause, although its cause and effect are eventualities too.
    occurrences = [occurrence for occurrence in occurrences if _spans_text(occurrence, text)] or occurrences
    distinct = tuple({occurrence.id: occurrence for occurrence in occurrences}.values())
    if len(distinct) == 1 and _NEGATION_PATTERN.search(text) and not _NEGATION_PATTERN.search(distinct[0].text):
        return ()  # a parse error lost the negation, so the node would have the opposite meaning
    return distinct


def _shares_content_word(text: str, node: Eventuality) -> bool:
    """Only a misspelled word may differ by a letter: "starve" and "stare" are unrelated."""
    words, node_text = list_content_words(text), f"{node.text} {node.name}"
    if not words or not set(list_terms(text)).isdisjoint(list_terms(node_text)):
        return True
    return any(
        DamerauLevenshtein.distance(word, node_word) == 1 and not is_known_word(word)
        for word in words
        for node_word in list_content_words(node_text)
    )


def _restore_case(text: str) -> str:
    return re.sub(r"\bi\b(?!\.\w)", "I", text[:1].upper() + text[1:].rstrip(",;: "))


def _spans_text(occurrence: EventualityOccurrence, text: str) -> bool:
    return occurrence.name.lower().split() == text.rstrip(".! ").lower().split()


def _build_ambiguity_error(
    field: str, reason: str, candidates: Sequence[Named | EventualityOccurrence]
) -> SeveralEventualitiesError:
    eventualities = [Named.model_validate(candidate) for candidate in candidates]
    names = ", ".join(_quote_text(eventuality.name) for eventuality in eventualities)
    return SeveralEventualitiesError(f"The {field} {reason}. Give one of them: {names}.", field, eventualities)


def _quote_text(text: str) -> str:
    return f'"{replace_unprintable(text[:MAX_QUOTED_LENGTH])}{"…" if len(text) > MAX_QUOTED_LENGTH else ""}"'
