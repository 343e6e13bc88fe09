"""Locates a topic in a sentence, and describes each span near it by the features that the ranker weighs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...core.lexicon import parse_word_set
from ..extraction.causal.lexicon import is_event_noun, is_time_expression
from ..extraction.tree import SUBJECT_LABELS
from .cues import ROLES_BY_INTENT, Cue, CueType
from .locations import AnswerLocation, iter_locations
from .passages import RetrievedEdge, RetrievedSentence
from .question import FEATURE_GROUPS, Intent, Question
from .segments import SEPARATORS, SegmentedSentence
from .weights import Features

MAX_DURATION_WORDS = 3  # "by three hours" is no cause
UNMATCHED_TERM_PENALTY = 0.035  # against a total topic weight of 1, when the topic's extent is chosen

_LENGTH_BOUNDS = (1, 2, 4, 7, 11, 16, 23, 32)
_REPORTING_VERBS = parse_word_set("say tell add report ask answer reply cry exclaim note state announce according")
_MOTIVE_WORDS = parse_word_set("want wish hope fear afraid think believe know feel love like need decide worry")
_EXPLANATION_WORDS = parse_word_set("cause reason culprit trigger traced")  # they explain an earlier sentence
_OCCURRENCE_VERBS = parse_word_set("occur happen arise")  # "data loss occurred" says no more than "data loss"
_ANAPHORS = parse_word_set("this that it")
_MODIFIER_LABELS = frozenset({"nmod", "compound", "amod", "obl"})  # "research into migraine"
_ARGUMENT_LABELS = frozenset({"nsubj", "obj"})  # "the sinking remains famous"
_BACKGROUND_CUES = (CueType.EARLIER, CueType.LATER, CueType.SIMULTANEOUS)  # "after the war ended"
_STATED_FEATURES = frozenset({"edge=1", "answer_cue=1,near", "topic_cue=-1,before,near"})


class AnswerEdge(NamedTuple):
    """An edge from a topic to the word `word` of `sentence`. A negative `sign` means that it runs the wrong way."""

    edge: RetrievedEdge
    sentence: SegmentedSentence
    word: int
    sign: float


@dataclass(slots=True, eq=False)
class AnswerCandidate:
    """The words of `sentence` from `start` up to `stop`, as an answer about `mention`."""

    mention: TopicMention
    sentence: SegmentedSentence
    start: int
    stop: int
    features: Features
    edge: RetrievedEdge | None  # the edge that leads to it from the topic

    @property
    def is_stated(self) -> bool:
        """Whether an edge or a cue of the question's own kind links it to the topic."""
        return not _STATED_FEATURES.isdisjoint(self.features)

    @property
    def text(self) -> str:
        """The answer as it is written, on one line."""
        return self.sentence.get_text(self.start, self.stop)


class TopicMention:
    """The words that mention the topic in the match that `locations` share, and the `segmented` sentences around."""

    def __init__(
        self,
        locations: Sequence[AnswerLocation],
        question: Question,
        segmented: Mapping[RetrievedSentence, SegmentedSentence],
    ) -> None:
        self.match, self.intent, self.roles = locations[0].match, question.intent, ROLES_BY_INTENT[question.intent]
        self.asks_for_subject = question.intent is Intent.CAUSES and "why" not in question.text.lower().split()
        self.sentence = segmented[self.match.sentence]
        self.answer_sentences = [segmented[each.sentence] for each in locations if each.sentence in segmented]
        neighbors = [each for each in iter_locations(self.match, self.intent) if each.sentence in segmented]
        self.distances = {segmented[each.sentence]: each.distance for each in neighbors}
        self.location_scores = {segmented[each.sentence]: each.score for each in neighbors}
        self._weight_sums = {sentence: self._sum_word_weights(sentence) for sentence in self.distances}
        self.start, self.stop = self._locate_topic()
        self.cue = self._find_topic_cue()
        self.edges = list(self._iter_answer_edges())
        self.features = self._describe_topic()

    def iter_candidates(self, min_likely_score: float) -> Iterator[AnswerCandidate]:
        """Yield a candidate for each span that may answer: only coarse ones in a location under `min_likely_score`."""
        for sentence in self.answer_sentences:
            is_likely = self.location_scores[sentence] >= min_likely_score
            spans = sentence.spans if is_likely else sentence.coarse_spans or sentence.spans
            yield from filter(None, (self.build_candidate(sentence, *span) for span in spans))

    def build_candidate(self, sentence: SegmentedSentence, start: int, stop: int) -> AnswerCandidate | None:
        """Return the candidate for a span of `sentence`, or None if it is denied, reversed or the topic itself."""
        edges = [edge for edge in self.edges if edge.sentence is sentence and start <= edge.word < stop]
        best_edge = max(edges, key=lambda edge: edge.sign * edge.edge.confidence, default=None)
        position = self._get_position(sentence, start, stop)
        shape = describe_span(sentence, start, stop)
        if shape is None or (not (best_edge and best_edge.sign > -1) and self._is_reversed(sentence, start, stop)):
            return None
        group = FEATURE_GROUPS[self.intent]
        if "time" in shape and stop - start <= MAX_DURATION_WORDS and group != "other":
            return None
        weights = self._weight_sums[sentence]
        topic_weight = weights[stop] - weights[start]
        if position == "overlap" and group != "other" and self._restates_topic(start, stop, shape):
            return None
        terms = [term for terms in sentence.word_terms[start:stop] for term in terms]
        features = shape | self.features | {f"{group}:{name}": value for name, value in shape.items()}
        features |= {
            "location": self.location_scores[sentence],
            "topic_weight": min(topic_weight, 1),
            "topic_share": sum(term in self.match.topic.matches for term in terms) / max(len(terms), 1),
            f"{group}:{position}": 1,
        }
        if group != "other" and position != "overlap":
            features |= self._describe_link(sentence, start, stop, position, group)
            if (
                position == "after_adjacent"
                and "answer_cue=-1,near" in features
                and not (best_edge and best_edge.sign == 1)
            ):
                return None  # "she cried so much that her eyes hurt" gives no cause of the crying
        if best_edge and position != "overlap":
            is_argument = best_edge.word in sentence.find_heads(start, stop)
            features[f"edge={best_edge.sign:g}"] = best_edge.edge.confidence
            features[f"edge={best_edge.sign:g},head"] = is_argument * best_edge.edge.confidence
        edge = best_edge.edge if best_edge and best_edge.sign > 0 and position != "overlap" else None
        return AnswerCandidate(self, sentence, start, stop, features, edge)

    def _describe_topic(self) -> Features:
        """Return the features that tell whether the sentence is about the topic, or only mentions it."""
        tree, weights = self.sentence.tree, self._weight_sums[self.sentence]
        words = {word for word in range(self.start, self.stop) if weights[word + 1] > weights[word]}
        labels = {tree.labels[word].split(":")[0] for word in words if tree.heads[word] not in words}
        is_background = bool(self.cue and self.cue.type in _BACKGROUND_CUES)
        return {
            "topic_is_argument": float(labels <= _ARGUMENT_LABELS and not self.sentence.has_causal_cue),
            "topic_is_modifier": float(labels <= _MODIFIER_LABELS and not self._follows_causal_cue()),
            "topic_is_background": float(is_background and FEATURE_GROUPS[self.intent] == "cause"),
        }

    def _describe_link(self, sentence: SegmentedSentence, start: int, stop: int, position: str, group: str) -> Features:
        """Return the features of the cues before the span and the topic, and of the text between the two."""
        features: Features = {}
        distance, signs = self.distances[sentence], self.roles.cue_signs
        side = "after" if (distance, start) > (0, self.start) else "before"
        reach = "near" if position.endswith("adjacent") else "same" if distance == 0 else "far"
        if cue := sentence.find_cue_before(start):
            features[f"answer_cue={signs.get(cue.type, 0):g},{reach}"] = 1
            if self.intent not in (Intent.BEFORE, Intent.CONDITIONS):
                features[f"{group}:answer_cue={cue.type},{side}"] = 1 if distance == 0 else 0.5
            if cue.type is CueType.CIRCUMSTANCE and distance == 0:
                features[f"{group}:preposition={sentence.tree.words[cue.start]}"] = 1
            if (
                distance
                and cue.type is CueType.CAUSE
                and _EXPLANATION_WORDS.intersection(sentence.tree.words[cue.start : cue.stop])
            ):
                features[f"{group}:explanation"] = 1
        if self.cue:
            features[f"topic_cue={signs.get(self.cue.type, 0):g},{side},{reach}"] = 1
            if self.intent not in (Intent.BEFORE, Intent.CONDITIONS):
                features[f"{group}:topic_cue={self.cue.type},{side}"] = 1 if distance == 0 else 0.5
        if sentence.tree.xpos[start] in ("VBG", "VBN") and distance == 0:
            features[f"{group}:participle,{reach}"] = 1
        for inner in sentence.cues:
            if start < inner.start < stop and inner.type is not CueType.CIRCUMSTANCE:
                features[f"inner_cue={signs.get(inner.type, 0):g}"] = 1
        if distance == 0 and self.asks_for_subject and self._is_topic_subject(start, stop):
            features["topic_subject"] = 1
        if distance == 0:
            gap = start - self.stop if side == "after" else self.start - stop
        else:
            gap = start if side == "after" else sentence.word_count - stop
            topic_gap = self.sentence.word_count - self.stop if side == "after" else self.start
            features[f"{group}:topic_gap,{side}"] = min(topic_gap, 30) / 10
            if side == "before" and self.sentence.tree.words[0] in _ANAPHORS:
                features[f"{group}:anaphor"] = 1
        features[f"{group}:gap,{side},{'same' if distance == 0 else 'far'}"] = min(gap, 30) / 10
        return features

    def _follows_causal_cue(self) -> bool:
        return bool(self.cue and self.cue.type in (CueType.CAUSE, CueType.EFFECT))

    def _is_reversed(self, sentence: SegmentedSentence, start: int, stop: int) -> bool:
        """Return True if the span has the predicate or the subject of an edge that runs the wrong way."""
        for edge in self.edges:
            is_in_topic = sentence is self.sentence and self.start <= edge.word < self.stop
            if edge.sign == -1 and edge.sentence is sentence and not is_in_topic:
                words = (edge.word, *sentence.tree.find_children(edge.word, SUBJECT_LABELS))
                if any(start <= word < stop for word in words):
                    return True
        return False

    def _restates_topic(self, start: int, stop: int, shape: Features) -> bool:
        """Return True if the span has all of the topic's words in the sentence, or no others, or is its predicate."""
        weights, word_terms = self._weight_sums[self.sentence], self.sentence.word_terms
        has_all = weights[start] <= weights[self.start] and weights[stop] >= weights[self.stop]
        heads = self.sentence.find_heads(start, stop) if "kind=predicate" in shape else []
        if has_all or (len(heads) == 1 and weights[heads[0] + 1] > weights[heads[0]]):
            return True
        return all(weights[word + 1] > weights[word] for word in range(start, stop) if word_terms[word])

    def _is_topic_subject(self, start: int, stop: int) -> bool:
        tree, heads = self.sentence.tree, self.sentence.find_heads(start, stop)
        return len(heads) == 1 and tree.labels[heads[0]] == "nsubj" and self.start <= tree.heads[heads[0]] < self.stop

    def _get_position(self, sentence: SegmentedSentence, start: int, stop: int) -> str:
        if distance := self.distances[sentence]:
            return f"sentence{distance:+d}"
        if start < self.stop and stop > self.start:
            return "inside" if self._is_embedded(start, stop) else "overlap"
        side, between = ("after", (self.stop, start)) if start >= self.stop else ("before", (stop, self.start))
        is_adjacent = sentence.trim_span(*between) is None
        return f"{side}_adjacent" if is_adjacent else side

    def _is_embedded(self, start: int, stop: int) -> bool:
        weights = self._weight_sums[self.sentence]
        return start > self.start and stop < self.stop and weights[stop] - weights[start] < 0.1

    def _sum_word_weights(self, sentence: SegmentedSentence) -> list[float]:
        """Return the cumulative topic weight before each word of `sentence`. A repeated term counts less."""
        topic, seen_terms, weights = self.match.topic, set(), []
        for terms in sentence.word_terms:
            credits = topic.match_terms(terms) if terms else {}
            weights.append(topic.compute_coverage(credits) * (0.6 if credits.keys() & seen_terms else 1))
            seen_terms.update(credits)
        return list(accumulate(weights, initial=0.0))

    def _locate_topic(self) -> tuple[int, int]:
        """Return the run of segments that has the most of the topic and the least else."""
        sentence, weights = self.sentence, self._weight_sums[self.sentence]
        best_value, best_span, value, run_start = -1.0, (0, sentence.word_count), 0.0, 0
        for start, stop in pairwise(sentence.boundaries):
            if value <= 0:
                value, run_start = 0.0, start
            unmatched = (word for word in range(start, stop) if weights[word + 1] == weights[word])
            penalty = UNMATCHED_TERM_PENALTY * sum(bool(sentence.word_terms[word]) for word in unmatched)
            weight = weights[stop] - weights[start]
            value += max(weight - penalty, weight / 2) if weight else -penalty
            if weight and value > best_value:
                best_value, best_span = value, (run_start, stop)
        start, stop = best_span
        for verb in (sentence.tree.heads[word] for word in sentence.find_heads(start, stop)):
            if verb >= stop and sentence.tree.lemmas[verb] in _OCCURRENCE_VERBS:
                return start, next(boundary for boundary in sentence.boundaries if boundary > verb)
        return best_span

    def _find_topic_cue(self) -> Cue | None:
        """Return the cue that introduces the topic's clause, looking past a subject that the question does not name."""
        sentence = self.sentence
        cue = sentence.find_cue_before(self.start)
        if cue is None:
            previous = next((cue for cue in reversed(sentence.cues) if cue.stop <= self.start), None)
            if previous and self.start - previous.stop <= 5:
                return previous if SEPARATORS.isdisjoint(sentence.tree.words[previous.stop + 1 : self.start]) else None
        return cue

    def _iter_answer_edges(self) -> Iterator[AnswerEdge]:
        for edge in (edge for sentence in self.distances for edge in sentence.source.edges):
            sign = self.roles.edge_signs.get(edge.type, 0)
            for topic_offset, answer_offset, direction in ((edge.head, edge.tail, 1), (edge.tail, edge.head, -1)):
                topic_word = self.sentence.find_word(topic_offset)
                if sign and topic_word is not None and self.start <= topic_word < self.stop:
                    for sentence in self.distances:
                        if (word := sentence.find_word(answer_offset)) is not None:
                            yield AnswerEdge(edge, sentence, word, sign * direction)


def describe_span(sentence: SegmentedSentence, start: int, stop: int) -> Features | None:
    """Return the features of a span that do not depend on the question, or None if the sentence denies it."""
    if (start, stop) not in sentence.span_features:
        is_denied = sentence.is_denied(start, stop)
        sentence.span_features[start, stop] = None if is_denied else _compute_span_features(sentence, start, stop)
    return sentence.span_features[start, stop]


def _compute_span_features(sentence: SegmentedSentence, start: int, stop: int) -> Features:
    tree = sentence.tree
    words, heads = tree.words[start:stop], sentence.find_heads(start, stop) or [start]
    head = max(heads, key=lambda word: len(tree.children[word]))
    subjects = tree.find_children(head, SUBJECT_LABELS)
    if any(start <= subject < stop for subject in subjects):
        kind = "clause"
    elif tree.upos[head] in ("VERB", "AUX") or subjects:
        kind = "predicate" if subjects else "verb_phrase"
    else:
        is_subject = tree.labels[head] in SUBJECT_LABELS and tree.heads[head] not in sentence.cue_words
        kind = "subject" if is_subject else "event" if is_event_noun(tree, head) else "phrase"
    following = tree.words[stop] if stop < sentence.word_count else "."
    ending = "period" if following in ".!?;:" else "separator" if following in SEPARATORS else "word"
    omitted = [word for word in tree.children[head] if word >= stop and tree.upos[word] != "PUNCT"]
    is_continued = start > 0 and tree.words[start - 1] not in SEPARATORS and not sentence.find_cue_before(start)
    features = {
        f"length={sum(stop - start > bound for bound in _LENGTH_BOUNDS)}": 1,
        f"kind={kind}": 1,
        f"ending={ending}": 1,
        "extra_heads": min(len(heads) - 1, 3),
        "starts_sentence": not any(sentence.word_terms[:start]),
        "starts_midway": is_continued,
        "omits_complement": any(tree.labels[word] in ("obj", "xcomp", "ccomp") for word in omitted),
        "omits_modifier": any(tree.labels[word] in ("obl", "nmod", "acl") for word in omitted),
        "commas": min(words.count(","), 3),
        "strong_separator": any(word in SEPARATORS and word != "," for word in words),
        "inner_clause": any(cue.type is not CueType.CIRCUMSTANCE and start < cue.start < stop for cue in sentence.cues),
        "reporting": not _REPORTING_VERBS.isdisjoint(tree.lemmas[start:stop]),
        "motive": not _MOTIVE_WORDS.isdisjoint(tree.lemmas[start:stop]),
        "negation": any(map(tree.is_negation, range(start, stop))),
        "name": tree.upos[head] in ("PROPN", "NUM"),
        "time": is_time_expression(tree, head),
    }
    return {name: float(value) for name, value in features.items() if value}
