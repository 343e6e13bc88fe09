"""Relation types and origins. Every query, SQL script and stored property name derives from the definitions here."""

from dataclasses import dataclass
from enum import StrEnum


class RelationType(StrEnum):
    """ASER's relation types. Each value is also a Neo4j relationship type."""

    PRECEDENCE = "Precedence"
    SUCCESSION = "Succession"
    SYNCHRONOUS = "Synchronous"
    REASON = "Reason"
    RESULT = "Result"
    CONDITION = "Condition"
    CONTRAST = "Contrast"
    CONCESSION = "Concession"
    CONJUNCTION = "Conjunction"
    INSTANTIATION = "Instantiation"
    RESTATEMENT = "Restatement"
    CHOSEN_ALTERNATIVE = "ChosenAlternative"
    ALTERNATIVE = "Alternative"
    EXCEPTION = "Exception"
    CO_OCCURRENCE = "Co_Occurrence"


class Origin(StrEnum):
    """The method that produced a relation. An edge stores its weight separately for each origin."""

    CONNECTIVE = "connective"  # the discourse connective rules, and Co_Occurrence
    BOOTSTRAP = "bootstrap"  # the relation classifier
    IMPORT = "import"  # an imported graph
    CONSTRUCTION = "construction"  # a causal construction: "A caused B", "B due to A"


# The first field of a stored citation: a unique lower-case letter, which is upper case if the relation is hedged.
# An edge lists its citations in descending order of this field.
CITATION_CODES = {
    Origin.CONNECTIVE: "c",
    Origin.BOOTSTRAP: "b",
    Origin.IMPORT: "i",
    Origin.CONSTRUCTION: "k",
}

DISCOURSE_TYPES = tuple(relation for relation in RelationType if relation is not RelationType.CO_OCCURRENCE)

# The four top-level senses of the Penn Discourse Treebank.
CATEGORIES = {
    "Temporal": (RelationType.PRECEDENCE, RelationType.SUCCESSION, RelationType.SYNCHRONOUS),
    "Contingency": (RelationType.REASON, RelationType.RESULT, RelationType.CONDITION),
    "Comparison": (RelationType.CONTRAST, RelationType.CONCESSION),
    "Expansion": (
        RelationType.CONJUNCTION,
        RelationType.INSTANTIATION,
        RelationType.RESTATEMENT,
        RelationType.CHOSEN_ALTERNATIVE,
        RelationType.ALTERNATIVE,
        RelationType.EXCEPTION,
    ),
}

# Each occurrence of these types in text is also stored as a node, for questions about time and cause.
MENTIONED_TYPES = CATEGORIES["Temporal"] + CATEGORIES["Contingency"]

SYMMETRIC_TYPES = (
    RelationType.SYNCHRONOUS,
    RelationType.CONTRAST,
    RelationType.CONJUNCTION,
    RelationType.RESTATEMENT,
    RelationType.ALTERNATIVE,
    RelationType.CO_OCCURRENCE,
)

# R(a, b) is equivalent to INVERSE_TYPES[R](b, a). The other types have no inverse.
INVERSE_TYPES = {
    RelationType.PRECEDENCE: RelationType.SUCCESSION,
    RelationType.SUCCESSION: RelationType.PRECEDENCE,
    RelationType.REASON: RelationType.RESULT,
    RelationType.RESULT: RelationType.REASON,
} | {relation: relation for relation in SYMMETRIC_TYPES}


@dataclass(slots=True)
class Relation:
    """One occurrence of a relation. `head` and `tail` index the eventualities of its extraction."""

    head: int
    type: RelationType
    tail: int
    origin: Origin = Origin.CONNECTIVE
    connective: str | None = None
    connective_span: tuple[int, int] | None = None
    confidence: float = 1.0  # the amount that it adds to the edge's weight
    hedged: bool = False  # the text states it as a possibility: "may cause"
