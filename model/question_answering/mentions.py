"""Chooses the retrieved sentences that are worth parsing, and locates the topic in each."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...core.sentence import Parser
from ..parser import load_parser
from .candidates import AnswerCandidate, TopicMention
from .locations import AnswerLocation, TopicMatch, iter_locations, rank_matches
from .passages import RetrievedSentence
from .polarity import contradicts_topic
from .question import Question
from .segments import segment_sentences
from .topic import WeightedTopic, find_term_roles

MIN_COVERAGE = 0.2
MIN_SHORT_TOPIC_COVERAGE = 0.5  # "the API explodes" is not about every sentence that names the API
MAX_SHORT_TOPIC_TERMS = 3
MAX_SCORE_GAP = 7  # in logits, below the best location
MAX_LIKELY_SCORE_GAP = 3  # past it, a location gets fewer candidates, which take most of the time
MAX_LOCATIONS = 24
MAX_PARSED_TERMS = 250  # bounds the parser's time; the best location is always parsed


class MentionSearch(NamedTuple):
    """The mentions of a topic, and those of its negation or opposite, and where answers may be, the best first."""

    mentions: list[TopicMention]
    contradictions: list[TopicMention]
    locations: list[AnswerLocation]

    def list_candidates(self) -> list[AnswerCandidate]:
        """Return the spans near `mentions` that may answer."""
        scores = (score for mention in self.mentions for score in mention.location_scores.values())
        min_likely_score = max(scores, default=0) - MAX_LIKELY_SCORE_GAP
        # "The outage caused data loss" gives no cause of the outage that the sentence before mentions.
        reversed_sentences = {
            mention.sentence for mention in self.mentions if any(edge.sign == -1 for edge in mention.edges)
        }
        return [
            candidate
            for mention in self.mentions
            for candidate in mention.iter_candidates(min_likely_score)
            if candidate.is_stated
            or candidate.sentence is mention.sentence
            or candidate.sentence not in reversed_sentences
        ]


def find_mentions(
    question: Question, sentences: Sequence[RetrievedSentence], paraphrases: Sequence[tuple[str, float]] = ()
) -> MentionSearch:
    """Return the best mentions of the topic of `question` in `sentences`.

    Each of `paraphrases` is another wording of the topic, with its similarity from 0 to 1.
    """
    locations = rank_locations(question, sentences, paraphrases)
    selected: dict[RetrievedSentence, None] = {}
    locations_by_sentence: dict[RetrievedSentence, list[AnswerLocation]] = defaultdict(list)
    for location in locations[:MAX_LOCATIONS]:
        extended = selected | dict.fromkeys((location.match.sentence, location.sentence))
        is_affordable = not selected or sum(len(sentence.terms) for sentence in extended) <= MAX_PARSED_TERMS
        if is_affordable and location.score >= locations[0].score - MAX_SCORE_GAP:
            selected = extended
            locations_by_sentence[location.match.sentence].append(location)
    segmented = {sentence.source: sentence for sentence in segment_sentences(list(selected), _load_parser())}
    search = MentionSearch([], [], locations)
    for sentence, mention_locations in sorted(locations_by_sentence.items(), key=lambda item: -item[1][0].match.score):
        if sentence in segmented:
            mention = TopicMention(mention_locations, question, segmented)
            is_contradiction = contradicts_topic(mention.match.topic, mention.sentence, mention.start, mention.stop)
            (search.contradictions if is_contradiction else search.mentions).append(mention)
    return search


def rank_locations(
    question: Question, sentences: Sequence[RetrievedSentence], paraphrases: Sequence[tuple[str, float]] = ()
) -> list[AnswerLocation]:
    """Return where in `sentences` the answer to `question` may be, the best first. See `find_mentions`."""
    matches = []
    for text, similarity in ((question.topic, 1.0), *paraphrases):
        topic = WeightedTopic(text, sentences, similarity)
        roles = find_term_roles(question.text if text == question.topic else text, text, _load_parser())
        min_coverage = MIN_COVERAGE if len(topic.weights) > MAX_SHORT_TOPIC_TERMS else MIN_SHORT_TOPIC_COVERAGE
        matches += [match for match in rank_matches(topic, roles, sentences) if match.coverage >= min_coverage]
    best_matches: dict[RetrievedSentence, TopicMatch] = {}
    for match in sorted(matches, key=lambda match: -match.score):
        best_matches.setdefault(match.sentence, match)
    locations = (location for match in best_matches.values() for location in iter_locations(match, question.intent))
    return sorted(locations, key=lambda location: -location.score)


def _load_parser() -> Parser:
    return load_parser("builtin")  # the weights fit it, and it is the only one that is fast enough here
