"""Input of local score tables and output of edge tables."""

import re
from array import array
from collections import defaultdict
from itertools import count
from operator import itemgetter
from pathlib import Path
from typing import TextIO

import numpy as np
from scipy.sparse import coo_array

from ....core.delimited import parse_number, read_cells
from ....core.document import Skip
from ....core.errors import InputError
from ....core.streams import get_display_name, open_text
from .weights import IntArray

COLUMNS = ("premise", "hypothesis", "score")
INFINITY = re.compile(r" *[+-]?inf(inity)? *", re.IGNORECASE | re.ASCII)
EDGES_PER_WRITE = 100_000


def read_scores(path: Path | None, encoding: str = "utf-8") -> tuple[list[str], coo_array]:
    """Return the predicate names and the score matrix of the table `path` (None for standard input) in `encoding`.

    Names are sorted, so the result is independent of row order. Raises InputError for an invalid row.
    """
    node_ids: dict[str, int] = defaultdict(count().__next__)
    premises, hypotheses, scores = array("i"), array("i"), array("d")
    source_name = get_display_name(path)
    with open_text(path, encoding, newline="") as text:
        columns, rows = read_cells(text, source_name, COLUMNS)
        get_cells = itemgetter(*(columns[name] for name in COLUMNS))
        for row in rows:
            if isinstance(row, Skip):
                raise InputError(str(row))
            premise, hypothesis, score = get_cells(row[1])
            premise, hypothesis = premise.strip(), hypothesis.strip()
            if not premise or not hypothesis:
                raise InputError(f"{source_name}:{row[0]}: the {'hypothesis' if premise else 'premise'} is empty.")
            try:
                scores.append(parse_number(score))
            except ValueError as error:
                if not INFINITY.fullmatch(score):
                    raise InputError(f"{source_name}:{row[0]}: the score {error}.") from None
                scores.append(float(score))
            premises.append(node_ids[premise])
            hypotheses.append(node_ids[hypothesis])
    names = sorted(node_ids)
    rank = np.argsort([node_ids[name] for name in names]).astype(np.int32)
    pairs = rank[np.asarray(premises)], rank[np.asarray(hypotheses)]
    return names, coo_array((np.asarray(scores), pairs), shape=(len(names), len(names)))


def write_edges(output: TextIO, names: list[str], edges: IntArray) -> None:
    """Write `edges` to `output` as TSV, using `names`. A name is quoted only if a TSV reader requires it."""
    cells = np.array(
        ['"' + name.replace('"', '""') + '"' if re.search(r'^"|[\t\r\n]', name) else name for name in names], object
    )
    output.write("premise\thypothesis\n")
    for start in range(0, len(edges), EDGES_PER_WRITE):
        rows = cells[edges[start : start + EDGES_PER_WRITE]].tolist()
        output.write("".join([f"{premise}\t{hypothesis}\n" for premise, hypothesis in rows]))
