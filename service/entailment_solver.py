"""The library's interface to the entailment solvers, with predicates as strings."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, override

from pydantic import Field
from scipy.sparse import coo_array

from ..model.entailment.solvers import solve
from .schemas.rendering import TableRow, TabularResult

if TYPE_CHECKING:
    import networkx

PredicateNamePair = tuple[str, str]  # premise, hypothesis


class Rule(NamedTuple):
    """An edge of an entailment graph."""

    premise: str
    hypothesis: str
    weight: float  # its score minus lambda


class EntailmentGraph(TabularResult):
    """The result of `solve_entailment`."""

    predicates: list[str]
    rules: list[Rule] = Field(description="Every edge: the whole transitive closure.")
    objective: float
    proved: bool = Field(description="Whether an exact solver proved that no graph is better.")
    timed_out: bool
    conflicts: list[PredicateNamePair] = Field(
        description="The required or forbidden pairs that could not be satisfied."
    )

    @override
    def title(self) -> str:
        return f"{len(self.rules)} rules between {len(self.predicates)} predicates, objective {self.objective:.6g}"

    @override
    def rows(self) -> list[TableRow]:
        return [rule._asdict() for rule in self.rules]

    def to_networkx(self) -> networkx.DiGraph:
        """Return a graph whose nodes are `predicates` and whose weighted edges are `rules`."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from(self.predicates)
        graph.add_weighted_edges_from(self.rules)
        return graph


def solve_entailment(
    scores: Mapping[PredicateNamePair, float] | Iterable[tuple[str, str, float]],
    lambda_: float = 0.0,
    *,
    algorithm: str = "tncf",
    default_score: float | None = None,
    required: Iterable[PredicateNamePair | Rule] = (),
    forbidden: Iterable[PredicateNamePair | Rule] = (),
    time_limit: float = 600,
) -> EntailmentGraph:
    """Return the transitive graph that maximizes the sum of score - `lambda_` over its edges.

    `scores` has a score for each (premise, hypothesis) pair. Other pairs get `default_score`, or else `lambda_` - 1.
    `required` and `forbidden` constrain pairs, and `time_limit` bounds an exact `algorithm`, in seconds.
    Raise `InputError` for an unknown `algorithm` or an invalid score.
    """
    indexes: dict[str, int] = {}

    def index_pairs(pairs: Iterable[tuple[Any, ...]]) -> list[tuple[int, int]]:
        return [
            (indexes.setdefault(premise, len(indexes)), indexes.setdefault(hypothesis, len(indexes)))
            for premise, hypothesis, *_ in pairs
        ]

    triples = [(*pair, score) for pair, score in scores.items()] if isinstance(scores, Mapping) else list(scores)
    scored_pairs, required_pairs, forbidden_pairs = map(index_pairs, (triples, required, forbidden))
    names = list(indexes)
    coordinates = ([row for row, _ in scored_pairs], [column for _, column in scored_pairs])
    matrix = coo_array(([score for *_, score in triples], coordinates), shape=(len(names), len(names)), dtype=float)
    solution = solve(
        matrix,
        lambda_,
        default_score=default_score,
        algorithm=algorithm,
        required=required_pairs,
        forbidden=forbidden_pairs,
        time_limit=time_limit,
        names=names,
    )
    edges = zip(solution.edges.tolist(), solution.weights.tolist(), strict=True)
    return EntailmentGraph(
        predicates=names,
        rules=[Rule(names[premise], names[hypothesis], weight) for (premise, hypothesis), weight in edges],
        objective=solution.objective,
        proved=solution.proved,
        timed_out=solution.timed_out,
        conflicts=[(names[conflict.premise], names[conflict.hypothesis]) for conflict in solution.conflicts],
    )
