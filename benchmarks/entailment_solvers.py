"""Measures the entailment graph solvers: quality on ThinkP, and speed on planted graphs.

python benchmarks/entailment_solvers.py thinkp DIRECTORY
python benchmarks/entailment_solvers.py planted --nodes 400 20000 200000
python benchmarks/entailment_solvers.py planted --nodes 20000 --shape all --cold
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import measurement
import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
from deployment import Deployment
from scipy.sparse import coo_array

from asergraph import solve_entailment
from asergraph.core.delimited import Row, read_table
from asergraph.model.entailment.solvers import ALGORITHMS, VARIANTS, solve
from asergraph.model.entailment.solvers.forest import ROOT, Forest
from asergraph.model.entailment.solvers.weights import FloatArray, IntArray, locate_keys

THINKP_LAMBDA = 0.5
PAIRS_PER_NODE = 50
TSV = pyarrow.csv.ParseOptions(delimiter="\t")


@dataclass
class GoldGraph:
    """A ThinkP graph: its local scores and its gold edges."""

    domain: str
    scores: coo_array
    gold: set[tuple[int, int]]


def read_rows(path: Path, *columns: str) -> Iterator[dict[str, str]]:
    """Yield the cells of `columns` for each row of the table at `path`."""
    return (row.cells for row in read_table(path, columns) if isinstance(row, Row))


def read_thinkp(directory: Path) -> dict[str, GoldGraph]:
    """Return the graphs in `directory`/scores.tsv, by name."""
    tables = defaultdict(list)
    columns = "premise_node", "hypothesis_node", "label", "NLI_BinInc_WL"
    for row in read_rows(directory / "scores.tsv", "graph", "domain", *columns):
        tables[row["graph"], row["domain"]].append([float(row[column]) for column in columns])
    graphs = {}
    for (name, domain), table in tables.items():
        pairs, (labels, scores) = np.array(table)[:, :2].astype(int), np.array(table)[:, 2:].T
        graphs[name] = GoldGraph(domain, coo_array((scores, pairs.T)), set(map(tuple, pairs[labels == 1].tolist())))
    return graphs


def compute_cross_validated_f1(graphs: list[GoldGraph], algorithm: str, variant: str) -> float:
    """Return the micro F1 of `graphs`, each at the threshold that is best on the others (Cattan et al. 2023)."""
    thresholds = np.arange(100, -1, -1) / 100  # descending, so that a tie goes to the larger
    counts = np.zeros((len(graphs), len(thresholds), 2))
    for index, graph in enumerate(graphs):
        for threshold_index, threshold in enumerate(thresholds):
            solution = solve(graph.scores, threshold, algorithm=algorithm, variant=variant)
            edges = set(map(tuple, solution.edges.tolist()))
            counts[index, threshold_index] = 2 * len(edges & graph.gold), len(edges) + len(graph.gold)
    held_in_counts = counts.sum(axis=0) - counts
    best_thresholds = (held_in_counts[..., 0] / held_in_counts[..., 1]).argmax(axis=1)
    return float(np.divide(*counts[np.arange(len(graphs)), best_thresholds].sum(axis=0)))


def report_thinkp(args: argparse.Namespace) -> None:
    """Print each algorithm's objective and F1 on the ThinkP graphs in `args.directory`."""
    graphs = read_thinkp(args.directory)
    optima = list(read_rows(args.directory / "reference_objectives.tsv", "graph", "exact_graph", "exact_forest"))
    print("algorithm\toptima reached\tproved\tshare of optimum\tseconds")
    tncf = {f"tncf {variant}": ("tncf", variant) for variant in VARIANTS}
    runs = {algorithm: (algorithm, VARIANTS[0]) for algorithm in ALGORITHMS if algorithm not in ("no-trans", "tncf")}
    for name, (algorithm, variant) in (runs | tncf).items():
        column = "exact_graph" if algorithm in ("exact-graph", "lp-relax", "gnf") else "exact_forest"
        optimum = np.array([float(row[column]) for row in optima])
        for _ in range(2):  # the first round compiles
            start = time.process_time()
            solutions = [
                solve(graphs[row["graph"]].scores, THINKP_LAMBDA, algorithm=algorithm, variant=variant)
                for row in optima
            ]
            seconds = time.process_time() - start
        values = np.array([solution.objective for solution in solutions])
        reached, proved = (
            np.isclose(values, optimum, rtol=0, atol=1e-5).sum(),
            sum(solution.proved for solution in solutions),
        )
        print(f"{name}\t{reached} of {len(optimum)}\t{proved}\t{values.sum() / optimum.sum():.2%}\t{seconds:.2f}")

    domains = sorted({graph.domain for graph in graphs.values()})
    print("\nF1", *domains, "mean", sep="\t")
    for name, run in ({"no-trans": ("no-trans", VARIANTS[0])} | tncf).items():
        scores = [
            compute_cross_validated_f1([graph for graph in graphs.values() if graph.domain == domain], *run)
            for domain in domains
        ]
        print(name, *(f"{score:.3f}" for score in [*scores, np.mean(scores)]), sep="\t")


def generate_trees(
    rng: np.random.Generator,
    nodes: int,
    tree_size: int,
    cluster_size: float,
    choose_parent: Callable[[IntArray], IntArray],
) -> IntArray:
    """Return the edge keys of trees of `tree_size` clusters, which hold `cluster_size` nodes on average.

    `choose_parent` maps positions within a tree to the positions of their parents.
    """
    clusters = max(int(nodes / cluster_size), 1)
    cluster_of = 1 + np.concatenate([np.arange(clusters), rng.integers(clusters, size=nodes - clusters)])
    position = np.arange(clusters) % tree_size
    parent = np.concatenate(
        [[ROOT], np.where(position == 0, ROOT, 1 + np.arange(clusters) - position + choose_parent(position))]
    )
    descendant_counts = np.bincount(cluster_of)
    for cluster in range(clusters, 0, -1):
        descendant_counts[parent[cluster]] += descendant_counts[cluster]
    return Forest(rng.permutation(cluster_of), parent, descendant_counts).list_edges()


def generate_planted_graph(shape: str, nodes: int, seed: int) -> tuple[int, IntArray, FloatArray, IntArray]:
    """Return the node count, scored pairs, noisy scores and gold edges. Every `shape` has about 50 * `nodes` pairs."""
    rng = np.random.default_rng(seed)
    pairs = PAIRS_PER_NODE * nodes

    def choose_earlier(position: IntArray) -> IntArray:
        return (position * rng.random(len(position))).astype(np.int64)

    if shape == "forest":  # the paper's proportions, with five rules a node
        gold = generate_trees(rng, nodes, 30, 1.5, choose_earlier)
    elif shape == "one-tree":
        gold = generate_trees(rng, nodes, nodes, 1.2, choose_earlier)
    elif shape == "hubs":
        gold = generate_trees(rng, nodes, nodes, 1, lambda position: choose_earlier(np.minimum(position, 5)))
    elif shape == "synonyms":
        nodes = int((4 * pairs) ** 0.5)
        gold = generate_trees(rng, nodes, 2, nodes / 8, choose_earlier)
    elif shape == "chain":
        nodes = int(pairs**0.5)
        gold = generate_trees(rng, nodes, nodes, 1, lambda position: position - 1)
    else:
        nodes = int(pairs**0.5)
        gold = generate_trees(rng, nodes, 30, 1.5, choose_earlier)

    if nodes**2 <= 1.01 * pairs or shape in ("chain", "dense", "noise"):
        keys = np.arange(nodes**2)
    else:
        # Pairs are scored where a true edge is near, as a classifier's candidates are, and at random.
        premises, hypotheses = np.divmod(gold, nodes)
        neighbor_keys = np.concatenate([gold, hypotheses * nodes + premises])
        keys = np.union1d(neighbor_keys, rng.integers(nodes**2, size=max(pairs - len(neighbor_keys), pairs // 4)))
    keys = keys[keys // nodes != keys % nodes]
    means = np.where(locate_keys(keys, gold)[1], 1.5, -2.0) * (shape != "noise")
    return nodes, keys, means + rng.normal(size=len(keys)), gold


def write_scores(path: Path, nodes: int, keys: IntArray, scores: FloatArray) -> pa.Array:
    """Write the scored pairs `keys` to `path` as TSV, and return the nodes' names."""
    names = pa.array([f"X predicate {node} Y" for node in range(nodes)])
    premises, hypotheses = (names.take(side) for side in np.divmod(keys, nodes))
    table = pa.table({"premise": premises, "hypothesis": hypotheses, "score": scores.round(6)})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none"))
    return names


def measure_solver(args: argparse.Namespace) -> Iterator[measurement.Measurement]:
    """Yield the cost of the default algorithm on a planted forest of each size in `args.predicates`."""
    path = args.directory / "scores.tsv"
    for size in args.predicates:
        write_scores(path, *generate_planted_graph("forest", size, 0)[:3])
        name = f"{size:,} predicates"
        yield measurement.Measurement(
            "entail solve", "CLI", name, Deployment(args.directory / "no-data").measure_command("entail", "solve", path)
        )
        scores = [(*row.values(),) for row in pyarrow.csv.read_csv(path, parse_options=TSV).to_pylist()]
        yield measurement.Measurement(
            "entail solve", "Python", name, measurement.measure_call(partial(solve_entailment, scores))
        )


def report_planted(args: argparse.Namespace) -> None:
    """Print the F1, time and memory of the whole `entail solve` command for each size in `args.nodes`."""
    print("shape\tnodes\tpairs\trules\tF1\tseconds\tCPU seconds\tpeak GB")
    for size in args.nodes:
        for shape in SHAPES if args.shape == "all" else [args.shape]:
            nodes, keys, scores, gold = generate_planted_graph(shape, size, args.seed)
            with tempfile.TemporaryDirectory() as directory:
                source, result = Path(directory, "scores.tsv"), Path(directory, "rules.tsv")
                names = write_scores(source, nodes, keys, scores)
                command = [Path(sys.executable).with_name("asergraph"), "entail", "solve", source]
                environment = os.environ | ({"NUMBA_CACHE_DIR": directory} if args.cold else {})
                start = time.perf_counter()
                with result.open("w") as output:
                    process = subprocess.Popen(
                        [*command, "--algorithm", args.algorithm], stdout=output, env=environment
                    )
                    _, status, usage = os.wait4(process.pid, 0)
                seconds = time.perf_counter() - start
                if status:
                    sys.exit("The command failed.")
                rules = pyarrow.csv.read_csv(result, parse_options=TSV)
            values = [pyarrow.compute.index_in(column.cast(pa.string()), names).to_numpy() for column in rules.columns]
            true_positive_count = locate_keys(values[0].astype(np.int64) * nodes + values[1], gold)[1].sum()
            costs = f"{seconds:.1f}\t{usage.ru_utime + usage.ru_stime:.1f}\t{usage.ru_maxrss / 1e6:.2f}"
            f1 = 2 * true_positive_count / (len(rules) + len(gold))
            print(f"{shape}\t{nodes}\t{len(keys)}\t{len(rules)}\t{f1:.3f}\t{costs}")


SHAPES = ("forest", "one-tree", "hubs", "synonyms", "chain", "dense", "noise")


def main() -> None:
    """Run the benchmark that the command line selects."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("thinkp", help="objectives and F1 on the 12 gold graphs")
    command.add_argument("directory", type=Path, help="holds scores.tsv and reference_objectives.tsv")
    command.set_defaults(run=report_thinkp)
    command = commands.add_parser("planted", help="time and memory of `asergraph entail solve`")
    command.add_argument("--nodes", nargs="+", type=int, default=[400, 20_000, 200_000])
    command.add_argument("--shape", choices=[*SHAPES, "all"], default="forest")
    command.add_argument("--algorithm", choices=ALGORITHMS, default="tncf")
    command.add_argument("--cold", action="store_true", help="start with no compiled code")
    command.add_argument("--seed", type=int, default=0)
    command.set_defaults(run=report_planted)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
