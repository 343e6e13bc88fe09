// A radial layout of an eventuality and its highest-weight neighbors.

import { getCategoryClass, isCoOccurrence } from "../vocabulary.js";
import { computeRowOffset, createGraphCanvas } from "./graph-canvas.js";

const MAX_NEIGHBORS = { narrow: 6, wide: 12 };
const MAX_EDGES_PER_NEIGHBOR = { narrow: 1, wide: 2 };

/** Each of `edgeGroups` is a list of edges at `center`, in descending order of weight. */
export function createNeighborhoodGraph(center, edgeGroups, caption, signal) {
  const getNeighbor = (edge) => (edge.head.id === center.id ? edge.tail : edge.head);

  function computeLayout(isNarrow) {
    const size = isNarrow ? "narrow" : "wide";
    const edgesByNeighbor = new Map();
    for (const edge of rankEdges(edgeGroups)) {
      const { id } = getNeighbor(edge);
      const edges = edgesByNeighbor.get(id);
      if (!edges && edgesByNeighbor.size < MAX_NEIGHBORS[size]) edgesByNeighbor.set(id, [edge]);
      else if (edges?.length < MAX_EDGES_PER_NEIGHBOR[size] && !isCoOccurrence(edge.relation)) edges.push(edge);
    }
    const getSortKey = ([edge]) => `${getCategoryClass(edge.relation)} ${edge.relation}`;
    const edgeLists = [...edgesByNeighbor.values()].sort((a, b) => getSortKey(a).localeCompare(getSortKey(b)));
    const neighbors = edgeLists.map(([edge]) => getNeighbor(edge)).filter(({ id }) => id !== center.id);
    const computePosition = isNarrow ? computeRowPosition : computeCirclePosition;
    const nodes = neighbors.map((eventuality, index) => ({ eventuality, ...computePosition(index, neighbors.length) }));
    return { nodes: [{ eventuality: center, x: 0, y: 0, isPrimary: true }, ...nodes], edges: edgeLists.flat() };
  }

  return createGraphCanvas(computeLayout, caption, signal);
}

/** Sort by weight, discounted by rank within the group so that several types appear. Co_Occurrence comes last. */
function rankEdges(edgeGroups) {
  return edgeGroups
    .flatMap((group) => group.map((edge, rank) => ({ edge, score: (edge.weight ?? 1) / Math.sqrt(1 + rank) })))
    .sort((a, b) => isCoOccurrence(a.edge.relation) - isCoOccurrence(b.edge.relation) || b.score - a.score)
    .map(({ edge }) => edge);
}

/** Clockwise, offset from the vertical, where an edge label is least legible. */
function computeCirclePosition(index, count) {
  const angle = (2 * Math.PI * (index + (count > 1 ? 0.5 : 0.25))) / count;
  return { x: Math.sin(angle), y: -Math.cos(angle) };
}

/** One row above and one below the center, since a narrow screen cannot fit a horizontal edge. */
function computeRowPosition(index, count) {
  const topCount = Math.ceil(count / 2);
  const [column, rowLength, y] = index < topCount ? [index, topCount, -1] : [index - topCount, count - topCount, 1];
  return { x: computeRowOffset(column, rowLength), y };
}
