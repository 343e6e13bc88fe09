"""Writes a graph with Zipf-distributed edges, of any size, as Parquet files that `asergraph import` reads.

The node of rank r is an endpoint with a probability proportional to r ** -ZIPF_EXPONENT, and has a matching frequency.
The rarest node is also a hub whose Result edges all weigh 1, so that only ids order its results.
"""

import math
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from asergraph.core.eventuality import compute_eventuality_id
from asergraph.core.relation import DISCOURSE_TYPES, Origin, RelationType

PEOPLE = """farmer teacher doctor sailor painter driver baker lawyer nurse pilot singer student soldier waiter writer
dancer builder hunter miner tailor butcher banker actor artist captain clerk dentist editor engineer gardener
inspector merchant musician neighbor officer plumber priest scientist servant visitor"""
VERBS = """carry find buy sell bring take lose steal borrow clean repair examine hide destroy admire remove deliver
collect choose describe discover inspect protect receive replace require bury grab lift push pull throw wash weigh
wrap keep hold catch burn polish"""
ADJECTIVES = """red blue green yellow black white big small old new heavy cheap expensive dirty wet dry soft strange
ugly beautiful tiny huge empty narrow wide thick thin wooden useful famous"""
OBJECTS = """basket bottle box chair table lamp knife spoon hat coat shoe bag ladder bucket hammer mirror carpet blanket
pillow candle clock wheel rope barrel kettle plate cup bowl pencil letter map drum flute helmet jacket key wallet
umbrella bicycle wagon"""
LOCATIONS = (
    "river bridge church market school station harbor forest castle village lake tower garden library hotel factory"
)
SLOTS = [words.split() for words in (PEOPLE, VERBS, ADJECTIVES, OBJECTS, LOCATIONS)]
SENTENCE_COUNT = math.prod(map(len, SLOTS))
STRIDE = 7_368_787  # a prime, so that adjacent ranks share few words

TYPES = list(RelationType)
ZIPF_EXPONENT = 0.9
MAX_HUB_EDGES = 100_000
CO_OCCURRENCE_SHARE = 0.5
WEIGHT_EXPONENT = 3.0  # five weights in six are 1
BATCH_ROWS = 500_000


def build_node_table(ranks: np.ndarray, frequencies: np.ndarray) -> pa.Table:
    """Return the nodes of `ranks`, with `frequencies`. Past `SENTENCE_COUNT`, a numeric suffix keeps texts unique."""
    suffixes, code = ranks // SENTENCE_COUNT, ranks * STRIDE % SENTENCE_COUNT
    words = []
    for slot in SLOTS:
        code, choices = np.divmod(code, len(slot))
        words.append(pa.array(slot).take(choices))
    person, verb, adjective, object_, location = words
    number = pa.array(suffixes, mask=suffixes == 0).cast(pa.string())
    join = partial(pc.binary_join_element_wise, null_handling="skip")
    texts = join(person, verb, adjective, object_, "near", location, number, " ")
    names = join("The", person, "will", verb, "the", adjective, object_, "near the", location, number, " ")
    ids = [compute_eventuality_id(text) for text in texts.to_pylist()]
    patterns = pa.repeat("s-v-o-p-o", len(ids))
    return pa.table({"id": ids, "text": texts, "name": names, "pattern": patterns, "frequency": frequencies})


def write_nodes(path: Path, frequencies: np.ndarray) -> pa.Array:
    """Write a node for each of `frequencies` to `path`, and return their ids."""
    batches = np.array_split(np.arange(len(frequencies)), math.ceil(len(frequencies) / BATCH_ROWS))
    with pq.ParquetWriter(path, build_node_table(batches[0][:1], frequencies[:1]).schema) as writer:
        for ranks in batches:
            writer.write_table(build_node_table(ranks, frequencies[ranks]))
    return pq.read_table(path, columns=["id"])["id"].combine_chunks()


def draw_edges(
    probabilities: np.ndarray, count: int, hub_edge_count: int, rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Return the heads, types, tails and weights of the hub's `hub_edge_count` edges and `count` distinct others."""
    node_count = len(probabilities)
    discourse_share = (1 - CO_OCCURRENCE_SHARE) / len(DISCOURSE_TYPES)
    shares = [discourse_share if type in DISCOURSE_TYPES else CO_OCCURRENCE_SHARE for type in TYPES]

    def encode_edges(head: np.ndarray | int, type: np.ndarray | int, tail: np.ndarray) -> np.ndarray:
        return (head * len(TYPES) + type) * node_count + tail

    codes = encode_edges(
        node_count - 1, TYPES.index(RelationType.RESULT), rng.choice(node_count, hub_edge_count, replace=False)
    )
    while missing_count := hub_edge_count + count - len(codes):
        draw_count = missing_count + count // 4  # some draws are duplicates
        heads, tails = rng.choice(node_count, (2, draw_count), p=probabilities)
        drawn = encode_edges(heads, rng.choice(len(TYPES), draw_count, p=shares), tails)
        codes = pa.array(np.concatenate([codes, drawn])).unique().to_numpy()[: hub_edge_count + count]
    weights = np.concatenate([np.ones(hub_edge_count), rng.zipf(WEIGHT_EXPONENT, count)])
    rest, tails = np.divmod(codes, node_count)
    return *np.divmod(rest, len(TYPES)), tails, weights


def generate_graph(directory: Path, node_count: int, edge_count: int) -> None:
    """Write a graph of `node_count` nodes and `edge_count` edges as two Parquet files in `directory`."""
    directory.mkdir(parents=True, exist_ok=True)
    probabilities = np.arange(1, node_count + 1) ** -ZIPF_EXPONENT
    ids = write_nodes(directory / "eventualities.parquet", np.round(probabilities / probabilities[-1]))
    hub_edge_count = min(MAX_HUB_EDGES, node_count // 2, edge_count // 10)
    heads, types, tails, weights = draw_edges(
        probabilities / probabilities.sum(), edge_count - hub_edge_count, hub_edge_count, np.random.default_rng(0)
    )
    columns = {
        "head": ids.take(heads),
        "type": pa.array(TYPES).take(types),
        "tail": ids.take(tails),
        "weight": weights,
        "origin": pa.repeat(str(Origin.IMPORT), len(weights)),
    }
    pq.write_table(pa.table(columns), directory / "relations.parquet")
