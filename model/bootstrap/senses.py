"""The classes that the sentence-pair classifier predicts, and their relation types."""

from enum import IntEnum

from ...core.relation import RelationType


class Sense(IntEnum):
    """How a sentence relates to the previous one. The value is the column of the classifier's output."""

    NONE = 0
    CONJUNCTION = 1
    DETAIL = 2
    PRECEDENCE = 3
    REASON = 4
    RESULT = 5
    RESTATEMENT = 6
    INSTANTIATION = 7
    CONTRAST = 8
    CHOSEN_ALTERNATIVE = 9
    SUCCESSION = 10


# The senses that make an edge of each type true. The paper's Table 3 defines Instantiation as a description in more
# detail, so it includes DETAIL.
SENSES_BY_TYPE = {
    RelationType.CONJUNCTION: (Sense.CONJUNCTION,),
    RelationType.PRECEDENCE: (Sense.PRECEDENCE,),
    RelationType.REASON: (Sense.REASON,),
    RelationType.RESULT: (Sense.RESULT,),
    RelationType.RESTATEMENT: (Sense.RESTATEMENT,),
    RelationType.INSTANTIATION: (Sense.INSTANTIATION, Sense.DETAIL),
    RelationType.CONTRAST: (Sense.CONTRAST,),
    RelationType.CHOSEN_ALTERNATIVE: (Sense.CHOSEN_ALTERNATIVE,),
    RelationType.SUCCESSION: (Sense.SUCCESSION,),
}
