"""The confidence model, on a synthetic graph of "I VERB" clauses in which each cause has one regular effect."""

import numpy as np

from asergraph.core.relation import RelationType
from asergraph.model.generalization.calibration import calibrate_confidence
from asergraph.model.generalization.concepts import AnalyzedEventuality
from asergraph.model.generalization.confidence import MAX_CONFIDENCE, estimate_uncalibrated_confidence
from asergraph.model.generalization.edge_table import EdgeTable, StoredEdges
from asergraph.model.generalization.meaning_index import MeaningIndex, WordSpace
from asergraph.model.generalization.taxonomy import Taxonomy

CAUSE_COUNT = 60
VERBS = [f"verb{number}" for number in range(2 * CAUSE_COUNT)]
CLAUSES = [AnalyzedEventuality(f"i {verb}", "PRON/1/nsubj VERB/-1/root", Taxonomy(None)) for verb in VERBS]


def calibrate(edge_count, regular_share, source_count=None):
    """Calibrate on random Result edges, of which `regular_share` lead from cause i to effect CAUSE_COUNT + i."""
    rng, rows = np.random.default_rng(0), np.arange(len(VERBS))
    heads = rng.integers(CAUSE_COUNT, size=edge_count)
    tails = CAUSE_COUNT + np.where(rng.random(edge_count) < regular_share, heads, rng.permutation(heads))
    types = np.full(edge_count, list(RelationType).index(RelationType.RESULT))
    sources = np.arange(edge_count) % (source_count or edge_count)
    arrays = StoredEdges(heads, tails, types, sources, np.zeros(edge_count, bool))._asdict()
    arrays |= WordSpace.fit(VERBS, np.ones(len(VERBS)), np.eye(len(VERBS), dtype=np.float32))._asdict()
    arrays |= dict.fromkeys(("word_rows", "node_meanings", "node_ids", "node_relations"), rows) | {
        "words": np.frombuffer(" ".join(VERBS).encode(), np.uint8),
        "word_offsets": np.arange(len(VERBS) + 1),
        "inverse_norms": np.ones(len(VERBS), np.float32),
        "is_negated": np.zeros(len(VERBS), bool),
    }
    return calibrate_confidence(EdgeTable(MeaningIndex(arrays, None), arrays), CLAUSES.__getitem__, lambda *_: 0.0)


def score_effects(calibration):
    """Return the confidence of each effect as the result of the first cause."""
    return calibration.model.score_answers(CLAUSES[0], RelationType.RESULT, CLAUSES[CAUSE_COUNT:], [1] * CAUSE_COUNT)


def test_only_the_regular_effect_is_confident():
    regular, *others = score_effects(calibrate(1_500, regular_share=0.5))
    assert 0.7 < regular < MAX_CONFIDENCE and max(others) < 0.6


def test_nothing_is_confident_with_random_edges():
    assert score_effects(calibrate(1_500, regular_share=0)).max() < 0.6


def test_statements_of_one_source_do_not_confirm_each_other():
    assert calibrate(1_500, regular_share=0.5, source_count=1).answer_count == 0


def test_a_small_graph_is_not_calibrated_and_one_statement_is_never_certain():
    assert calibrate(900, regular_share=1) is None
    weak, single, repeated = (estimate_uncalibrated_confidence(*case) for case in ((0.7, 1), (1, 1), (1, 50)))
    assert weak < 0.6 < single < 0.8 < repeated <= MAX_CONFIDENCE
