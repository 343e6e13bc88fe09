"""The tables of ASER's SQLite databases, and the two that our exports add."""

from typing import NamedTuple

SQLITE_MAGIC = b"SQLite format 3\0"
DATABASE_NAME = "KG.db"

# Stored in the SQLite header, which ASER ignores. They mark an export, whose words are already canonical.
APPLICATION_ID = int.from_bytes(b"ASRG")
FORMAT_VERSION = 2

# ASER's format fixes these columns and their order, whatever relation types we define.
WEIGHT_COLUMNS = (
    "Precedence",
    "Succession",
    "Synchronous",
    "Reason",
    "Result",
    "Condition",
    "Contrast",
    "Concession",
    "Conjunction",
    "Instantiation",
    "Restatement",
    "ChosenAlternative",
    "Alternative",
    "Exception",
    "Co_Occurrence",
)

# What ASER's tables cannot represent, keyed by their `_id`. `edges` is a JSON array of EdgeComponent.
NODE_EXTENSION_TABLE = "AsergraphEventualities"
NODE_EXTENSION_COLUMNS = {"_id": "PRIMARY KEY", "name": "TEXT", "structure": "TEXT"}
EDGE_EXTENSION_TABLE = "AsergraphRelations"
EDGE_EXTENSION_COLUMNS = {"_id": "PRIMARY KEY", "edges": "TEXT"}

type EdgeComponent = tuple[str, str, float, float]  # relation type, origin, weight, hedged weight


def sum_weight_columns(components: list[EdgeComponent]) -> list[float]:
    """Return the total weight of `components` for each of WEIGHT_COLUMNS. Other relation types are ignored."""
    weights = dict.fromkeys(WEIGHT_COLUMNS, 0.0)
    for relation_type, _, weight, _ in components:
        if relation_type in weights:
            weights[relation_type] += weight
    return list(weights.values())


class AserSchema(NamedTuple):
    """The columns that differ between ASER's versions."""

    eventuality_columns: dict[str, str]  # SQL declarations by name
    head_column: str
    tail_column: str

    @property
    def relation_columns(self) -> dict[str, str]:
        """The SQL declarations of the Relations table by column name."""
        key_columns = {"_id": "PRIMARY KEY", self.head_column: "TEXT", self.tail_column: "TEXT"}
        return key_columns | dict.fromkeys(WEIGHT_COLUMNS, "REAL")


ASER_1 = AserSchema(
    {"_id": "PRIMARY KEY"}
    | dict.fromkeys(["verbs", "skeleton_words_clean", "skeleton_words", "words", "pattern"], "TEXT")
    | {"frequency": "REAL"},
    "event1_id",
    "event2_id",
)
ASER_2 = AserSchema(
    {"_id": "PRIMARY KEY", "frequency": "REAL"}
    | dict.fromkeys(["pattern", "verbs", "skeleton_words", "words"], "TEXT")
    | {"info": "BLOB"},
    "hid",
    "tid",
)
