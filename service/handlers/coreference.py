"""Handles POST /resolve: by the paper's exact match (section 6.1.1), by similar words, then by a language model."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from ...core.errors import InputError
from ...core.results import Eventuality
from ...core.sentence import Sentence
from ...core.settings import Settings
from ...cypher import generalization
from ...cypher.database import Neo4jDatabase
from ...cypher.generalization import ParsedNode, TraversedEdge
from ...model.coreference.candidates import find_candidates
from ...model.coreference.cloze import build_cloze
from ...model.coreference.language_model import ClozeModel, load_cloze_model
from ...model.coreference.mentions import build_frame, find_role_filler
from ...model.coreference.noun_association import MAX_EVIDENCE_ITEMS, CandidateScore
from ...model.coreference.winograd_schema import MentionPair, WinogradSchema, find_phrase, find_pronoun
from ...model.extraction import extract_from_parses
from ...model.extraction.extractor import get_shared_extractor
from ...model.generalization.compatibility import get_referent
from ...model.generalization.taxonomy import Taxonomy
from ..errors import InvalidFieldsError
from ..generalization.index_cache import IndexView
from ..generalization.paths import build_edge_support
from ..generalization.query import analyze_node
from ..schemas.coreference import MAX_CANDIDATES, Candidate, Resolution, ResolutionMethod, ResolveQuestion
from .context import HandlerContext

MAX_SCANNED_EDGES = 2000  # for one exact match
MAX_PAIRS_PER_CANDIDATE = 4  # coordinated subjects or verbs give many
# With a smaller margin or a smaller graph, similar words are not reliably right on 70% of WSCR.
MIN_LOG_LIFT_MARGIN, MIN_PARTICIPANT_COUNT = 1.5, 400_000

NO_MODEL_WARNING = "No language model is available. Train one with `asergraph train-resolver`."
INVALID_MODEL_WARNING = "The language model cannot be loaded; see the log. Run `asergraph train-resolver` again."
NO_CANDIDATE_WARNING = "The sentence has no noun phrase that the pronoun can refer to."

type MatchedEdge = tuple[ParsedNode, TraversedEdge]  # traversed from the node that matches the candidate's clause

log = logging.getLogger(__name__)


class AntecedentDecision(NamedTuple):
    """The chosen candidate, if any, and the evidence for each."""

    choice: int | None
    how: ResolutionMethod | None
    exact_edges: list[list[MatchedEdge]]
    scores: Sequence[CandidateScore] = ()  # empty unless the exact match decided nothing and there is an index
    probabilities: Sequence[float] = ()  # empty unless the language model decided


def resolve_pronoun(request: ResolveQuestion, context: HandlerContext) -> Resolution:
    """Choose among the candidates of `request`, or else among the noun phrases of its sentence.

    Raise `InvalidFieldsError` if the sentence lacks a candidate or the pronoun.
    """
    try:
        span = find_pronoun(request.sentence, request.pronoun, request.pronoun_start)
    except InputError as error:
        raise InvalidFieldsError([("pronoun", str(error))]) from None
    if missing_texts := [text for text in request.candidates or () if not find_phrase(request.sentence, text, span)]:
        raise InvalidFieldsError([("candidates", f"{missing_texts[0][:40]!r} is not in the sentence")])
    database, index = context.database, context.index_cache.read_view(context.database)
    stale = index.is_stale if request.generalize else None
    (sentences,) = get_shared_extractor(context.settings.parser).parser.parse([request.sentence])
    texts = request.candidates or find_candidates(request.sentence, span, sentences, MAX_CANDIDATES)
    if not texts:
        return Resolution(choice=None, index=None, how=None, candidates=[], stale=stale, warning=NO_CANDIDATE_WARNING)
    schema = WinogradSchema(request.sentence, span, texts)
    decision, warning = decide_by_graph(database, index, schema, sentences, request.generalize), None
    if request.generalize:
        model, warning = load_resolver_model(context.settings)
        if model:
            decision = decide_by_model(model, schema, sentences, decision, is_exhaustive=bool(request.candidates))
            warning = NO_CANDIDATE_WARNING
    return Resolution(
        choice=None if decision.choice is None else texts[decision.choice],
        index=decision.choice,
        how=decision.how,
        candidates=_describe_candidates(database, texts, decision),
        stale=stale,
        warning=warning if decision.choice is None else None,
    )


def load_resolver_model(settings: Settings) -> tuple[ClozeModel | None, str | None]:
    """Return the language model that `settings` names, or else None and a warning that reveals no path."""
    if not (settings.resolver_directory / "config.json").exists():
        return None, NO_MODEL_WARNING
    try:
        return load_cloze_model(settings.resolver_directory), None
    except Exception as error:  # `tokenizers` raises the base class for a corrupt file
        log.warning("Cannot load the language model in %s: %s", settings.resolver_directory, error)
        return None, INVALID_MODEL_WARNING


def decide_by_graph(
    database: Neo4jDatabase, index: IndexView, schema: WinogradSchema, sentences: list[Sentence], generalize: bool
) -> AntecedentDecision:
    """Choose the antecedent in `schema`, which is parsed as `sentences`, or abstain.

    Without `generalize`, only the exact match in `database` is tried, and not the similar words of `index`.
    """
    taxonomy = index.taxonomy
    pairs_by_candidate = schema.find_mention_pairs(sentences, extract_from_parses(schema.text, sentences), taxonomy)
    exact_edges = [
        max((_match_exactly(database, taxonomy, pair) for pair in pairs[:MAX_PAIRS_PER_CANDIDATE]), key=len, default=[])
        for pairs in pairs_by_candidate
    ]
    choice = select_leader(range(len(exact_edges)), list(map(len, exact_edges)), 1)
    if choice is not None and exact_edges[choice]:
        return AntecedentDecision(choice, "exact", exact_edges)
    if not (generalize and index.exists and (associations := index.reader.load_noun_associations())):
        return AntecedentDecision(None, None, exact_edges)
    scores = associations.score_candidates(*schema.build_participants(sentences, taxonomy))
    choice = select_leader(range(len(scores)), [score.log_lift for score in scores], MIN_LOG_LIFT_MARGIN)
    is_reliable = len(scores) > 1 and associations.participant_count >= MIN_PARTICIPANT_COUNT
    if choice is not None and is_reliable and scores[choice].eventualities:
        return AntecedentDecision(choice, "similar", exact_edges, scores)
    return AntecedentDecision(None, None, exact_edges, scores)


def decide_by_model(
    model: ClozeModel,
    schema: WinogradSchema,
    sentences: list[Sentence],
    graph_decision: AntecedentDecision,
    is_exhaustive: bool = True,
) -> AntecedentDecision:
    """Return `graph_decision` if it has a choice that the pronoun's gender and number allow, or else `model`'s choice.

    `sentences` is the parse of `schema`. Unless its candidates are known to include the antecedent (`is_exhaustive`),
    the model abstains if it allows none of them.
    """
    cloze = build_cloze(schema, sentences)
    agreement = model.check_agreement(cloze.fillers, schema.text[slice(*schema.pronoun)])
    if graph_decision.choice is not None and agreement.is_allowed[graph_decision.choice]:
        return graph_decision
    if not (is_exhaustive or agreement.is_allowed.any()):
        return graph_decision._replace(choice=None, how=None)
    probabilities = model.predict_probabilities(cloze, agreement)
    choice = probabilities.index(max(probabilities))
    return graph_decision._replace(choice=choice, how="language_model", probabilities=probabilities)


def select_leader(allowed: Sequence[int], scores: Sequence[float], margin: float) -> int | None:
    """Return the index among `allowed` with the highest of `scores`, or None unless it leads by `margin`."""
    leader, *others = sorted(allowed, key=lambda index: -scores[index])
    return leader if not others or scores[leader] - scores[others[0]] >= margin else None


def _match_exactly(database: Neo4jDatabase, taxonomy: Taxonomy, pair: MentionPair) -> list[MatchedEdge]:
    """Compute equation 6: edges of the pair's type whose ends have its words, and one referent in both placeholders."""
    candidate, pronoun, candidate_roles = pair[:3]
    frames = build_frame(candidate.eventuality, candidate_roles), build_frame(pronoun.eventuality, {pronoun.role})
    start_words, end_words = ([word for word in frame if not word.startswith("<")] for frame in frames)
    edges = []
    for start, edge in generalization.find_edges_by_words(
        database, start_words, pair.type, pair.backwards, end_words, MAX_SCANNED_EDGES
    ):
        head, tail = analyze_node(start, taxonomy), analyze_node(edge.end, taxonomy)
        head_filler, tail_filler = find_role_filler(head, candidate.role), find_role_filler(tail, pronoun.role)
        if (
            head_filler is not None
            and tail_filler is not None
            and get_referent(head, head_filler) == get_referent(tail, tail_filler)
            and (build_frame(head, candidate_roles), build_frame(tail, {pronoun.role})) == frames
        ):
            edges.append((start, edge))
    return edges


def _describe_candidates(
    database: Neo4jDatabase, texts: Sequence[str], decision: AntecedentDecision
) -> list[Candidate]:
    """Return the score and the evidence of each of `texts`, from the last method that `decision` tried."""
    if decision.probabilities:
        pairs = zip(texts, decision.probabilities, strict=True)
        return [Candidate(text=text, score=round(probability, 3), support=[]) for text, probability in pairs]
    if not decision.scores:
        return [_describe_exact_edges(*item) for item in zip(texts, decision.exact_edges, strict=True)]
    # A stale index may cite eventualities that no longer exist.
    ids = {id for score in decision.scores for id in score.eventualities}
    nodes = {node.id: Eventuality.model_validate(node) for node in generalization.read_nodes(database, ids)}
    return [
        Candidate(text=text, score=log_lift, support=[], eventualities=[nodes[id] for id in cited_ids if id in nodes])
        for text, (log_lift, cited_ids) in zip(texts, decision.scores, strict=True)
    ]


def _describe_exact_edges(text: str, edges: list[MatchedEdge]) -> Candidate:
    heaviest = sorted(edges, key=lambda item: (-item[1].weight, item[0].id, item[1].end.id))[:MAX_EVIDENCE_ITEMS]
    return Candidate(text=text, score=len(edges), support=[build_edge_support(*item, "exact") for item in heaviest])
