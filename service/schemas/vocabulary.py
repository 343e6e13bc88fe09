"""The response of GET /vocabulary: the tables of `core.relation`, for clients that display edges."""

from pydantic import Field

from ...core.relation import CATEGORIES, INVERSE_TYPES, Origin, RelationType
from ...core.results import ResultModel

# Display text is optional. Each pair is read from head to tail, and from tail to head.
DISPLAY_LABELS = {
    RelationType.RESULT: ("leads to", "results from"),
    RelationType.REASON: ("happens because", "is a reason why"),
    RelationType.CONDITION: ("happens if", "is a condition for"),
    RelationType.PRECEDENCE: ("happens before", "is preceded by"),
    RelationType.SUCCESSION: ("happens after", "is followed by"),
    RelationType.SYNCHRONOUS: ("happens when", "is the time when"),
    RelationType.CONTRAST: ("contrasts with", "is set against"),
    RelationType.CONCESSION: ("happens although", "does not prevent"),
    RelationType.CONJUNCTION: ("goes with", "adds to"),
    RelationType.INSTANTIATION: ("for example", "is an example of"),
    RelationType.RESTATEMENT: ("in other words", "restates"),
    RelationType.CHOSEN_ALTERNATIVE: ("gives way to", "is chosen instead of"),
    RelationType.ALTERNATIVE: ("or else", "is an alternative to"),
    RelationType.EXCEPTION: ("except that", "is an exception to"),
    RelationType.CO_OCCURRENCE: ("is said before", "is said after"),
}
ORIGIN_DESCRIPTIONS = {
    "connective": "found by the connective rules",
    "construction": "stated by a causal construction",
    "bootstrap": "inferred by the classifier",
    "import": "imported",
}


class RelationTypeInfo(ResultModel):
    """How to group and label a relation type."""

    category: str | None = Field(description="Its PDTB class. Null for Co_Occurrence.", examples=["Contingency"])
    inverse: RelationType | None = Field(description="The type of the same fact with head and tail swapped.")
    outgoing_label: str = Field(description="Read from head to tail.", examples=["leads to"])
    incoming_label: str = Field(description="Read from tail to head.", examples=["results from"])


class OriginInfo(ResultModel):
    """How to label an origin."""

    description: str = Field(examples=["imported"])


class GraphVocabulary(ResultModel):
    """The values that `relation` and `origin` take."""

    relation_types: dict[RelationType, RelationTypeInfo]
    origins: dict[Origin, OriginInfo]


def build_vocabulary() -> GraphVocabulary:
    """Describe every relation type and origin. One without display text is labeled with its name."""
    categories = {relation: category for category, relations in CATEGORIES.items() for relation in relations}
    relation_types = {}
    for relation in RelationType:
        outgoing_label, incoming_label = DISPLAY_LABELS.get(relation, (relation.value, f"is the {relation} of"))
        relation_types[relation] = RelationTypeInfo(
            category=categories.get(relation),
            inverse=INVERSE_TYPES.get(relation),
            outgoing_label=outgoing_label,
            incoming_label=incoming_label,
        )
    origins = {origin: OriginInfo(description=ORIGIN_DESCRIPTIONS.get(origin, origin.value)) for origin in Origin}
    return GraphVocabulary(relation_types=relation_types, origins=origins)
