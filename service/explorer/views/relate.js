// The view of the relations between two eventualities, over one or two hops.

import { createNotice, preloadContent } from "../components/async-content.js";
import { createAutocomplete } from "../components/autocomplete.js";
import { createFilterBar } from "../components/filter-bar.js";
import { computeRowOffset, createGraphCanvas } from "../components/graph-canvas.js";
import {
  createEvidenceLink,
  createNodeLink,
  createProbabilityRow,
  createRelationTag,
  createSupportList,
} from "../components/lists.js";
import {
  createAmbiguityNotice,
  createGeneralizationErrorNotice,
  createGeneralizationNotice,
  createSuggestionList,
  explainEmptyResult,
  fetchGeneralized,
  isUnknownNodeError,
} from "../components/notices.js";
import { createField, createForm, h, setTitle } from "../dom.js";
import { formatPercent, formatProbability } from "../format.js";
import { buildFilteredUrl, buildModifiedUrl, buildViewUrl, navigateTo } from "../router.js";
import { getCategoryClass } from "../vocabulary.js";

const MAX_NEIGHBORS_FETCHED = 200;
const MAX_PATHS_PER_RESULT = 3;
const MAX_INTERMEDIATE_NODES = { narrow: 3, wide: 5 };
const CAPTION = "Click a node to open it, or an edge to read its sentences.";

export async function renderRelateView({ head, tail, hops, where }, api) {
  setTitle("Relate");
  const query = { head, tail, hops: hops === "2" ? 2 : 1, where };
  const inputs = {
    head: createAutocomplete({ value: head, placeholder: "I am hungry", autofocus: !head }),
    tail: createAutocomplete({ value: tail, placeholder: "I have lunch", autofocus: Boolean(head) && !tail }),
  };
  return [
    h("header.heading", h("h1", "How are they related?"), h("p.metadata", "The edges between two statements.")),
    createQueryForm(inputs, query.hops),
    createFilterBar(where, api),
    await preloadContent(() => (head && tail ? renderResults(query, inputs, api) : explainEmptyResult(api, null))),
  ];
}

function createQueryForm({ head, tail }, hops) {
  const hopSelect = h(
    "select",
    h("option", { value: 1 }, "One hop"),
    h("option", { value: 2, selected: hops === 2 }, "Two hops"),
  );
  const onSubmit = () =>
    navigateTo(
      buildFilteredUrl("relate", { head: head.getReference(), tail: tail.getReference(), hops: hopSelect.value }),
    );
  const fields = [createField("From", head.element), createField("To", tail.element), createField("Over", hopSelect)];
  return createForm("form.card.query-form", onSubmit, fields, h("button.primary", "Relate"));
}

async function renderResults(query, inputs, api) {
  let response;
  try {
    response = await api.get("relations", query);
  } catch (error) {
    const buildUrl = (reference) => buildViewUrl("relate", { ...query, [error.field]: reference });
    if (error.eventualities) return createAmbiguityNotice(error, ({ name }) => buildUrl(name));
    if (!isUnknownNodeError(error)) throw error;
    return explainEmptyResult(api, [
      h("p.missing", `The graph has no node for exactly “${query[error.field]}”.`),
      !query.where.length && (await renderGeneralizedRelations(query, api)),
      createSuggestionList(error.suggestions, ({ text }) => buildUrl(text)),
    ]);
  }
  for (const field of ["head", "tail"]) {
    if (query[field] === response[field].text) inputs[field].setValue(response[field]);
  }
  const reverseQuery = { ...query, head: response.tail.text, tail: response.head.text };
  const reverseResponses = response.head.id === response.tail.id ? [] : [await api.get("relations", reverseQuery)];
  const responses = [response, ...reverseResponses].filter(({ results }) => results.length);
  if (!responses.length) return createNoPathNotice(query, response);

  // For each response and each of its results, a list of paths. A path is a list of edges.
  const findPaths = query.hops === 1 ? buildOneHopPaths : fetchTwoHopPaths;
  const paths = await Promise.all(responses.map((each) => findPaths(each, api)));
  const cards = responses.map((each, index) => {
    const rows = each.results.map((result, resultIndex) => createPathRow(result, paths[index][resultIndex]));
    return [each !== response && h("h2.muted", "In the other direction"), createResultCard(each, rows)];
  });
  const figure = createGraphCanvas((isNarrow) => computeLayout(response, paths.flat(2), isNarrow), CAPTION, api.signal);
  return h("div.split", h("div.groups", cards), figure);
}

async function renderGeneralizedRelations(query, api) {
  const response = await fetchGeneralized(api, "relations", query);
  if (!response.results?.length) return createGeneralizationErrorNotice(response.error);
  const rows = response.results.map((result) => createResultRow(result, null, createSupportList(result)));
  const notice = createGeneralizationNotice([...response.matches, ...response.tail_matches], response.stale);
  return [notice, createResultCard(response, rows)];
}

function createNoPathNotice({ hops }, { head, tail }) {
  const chainsUrl = buildFilteredUrl("chains", { head: head.name, tail: tail.name, max_hops: 5 });
  return createNotice(
    hops === 1 ? "No edge joins them, in either direction" : "No two edges join them, in either direction",
    h(
      "div.actions",
      h("a.button", { href: buildModifiedUrl({ hops: 3 - hops }) }, hops === 1 ? "Try two hops" : "Try one hop"),
      h("a.button", { href: chainsUrl }, "Look for a causal chain"),
    ),
  );
}

function createResultCard({ head, tail, matches }, rows) {
  const title = h("h2.edge", createNodeLink(head), "→", createNodeLink(tail));
  const measure = h("span.type", matches ? "confidence" : "probability");
  return h("section.card.group", h("header", title, measure), h("ol.rows", rows));
}

function createPathRow(result, paths) {
  const isOneHop = result.relations.length === 1;
  return createResultRow(result, isOneHop && createEvidenceLink(paths[0][0]), !isOneHop && paths.map(renderTwoHopPath));
}

/** Probabilities over two hops need not sum to 1, so they are shown as decimals rather than as shares. */
function createResultRow({ relations, probability, confidence }, evidenceLink, details) {
  const label = h("span.edge", relations.map(createRelationTag));
  const formatValue = relations.length === 1 || confidence ? formatPercent : formatProbability;
  const row = createProbabilityRow(label, confidence ?? probability, evidenceLink, details, formatValue);
  row.classList.add(getCategoryClass(relations[0]));
  return row;
}

function buildOneHopPaths({ head, tail, results }) {
  return results.map(({ relations: [relation], weight }) => [[{ head, relation, tail, weight }]]);
}

/** Find example paths through the highest-weight neighbors of both ends. The probabilities count every path. */
async function fetchTwoHopPaths({ head, tail, results }, api) {
  const fetchNeighbors = async (node, direction, hopIndex) => {
    const relation = [...new Set(results.map((result) => result.relations[hopIndex]))];
    const parameters = { head: node.text, relation, direction, limit: MAX_NEIGHBORS_FETCHED };
    const { groups } = await api.get("neighbourhood", parameters);
    return Object.fromEntries(
      groups.map((group) => [group.relation, group.neighbours.map((neighbor) => neighbor.eventuality)]),
    );
  };
  const [successors, predecessors] = await Promise.all([fetchNeighbors(head, "out", 0), fetchNeighbors(tail, "in", 1)]);
  return results.map(({ relations: [firstRelation, secondRelation] }) =>
    (successors[firstRelation] ?? [])
      .filter((node) => predecessors[secondRelation]?.some(({ id }) => id === node.id))
      .slice(0, MAX_PATHS_PER_RESULT)
      .map((node) => [
        { head, relation: firstRelation, tail: node },
        { head: node, relation: secondRelation, tail },
      ]),
  );
}

function renderTwoHopPath([firstEdge, secondEdge]) {
  return h(
    "p.edge",
    h("span", "through ", createNodeLink(firstEdge.tail)),
    createEvidenceLink(firstEdge, "first hop"),
    createEvidenceLink(secondEdge, "second hop"),
  );
}

function computeLayout({ head, tail }, paths, isNarrow) {
  const candidates = paths.map(([firstEdge]) => firstEdge.tail).filter(({ id }) => id !== head.id && id !== tail.id);
  const uniqueCandidates = [...new Map(candidates.map((node) => [node.id, node])).values()];
  const intermediates = uniqueCandidates.slice(0, MAX_INTERMEDIATE_NODES[isNarrow ? "narrow" : "wide"]);
  const positionNode = (eventuality, mainAxis, crossAxis, isPrimary) => ({
    eventuality,
    isPrimary,
    x: isNarrow ? crossAxis : mainAxis,
    y: isNarrow ? mainAxis : crossAxis,
  });
  const nodes = [
    positionNode(head, -1, 0, true),
    ...intermediates.map((node, index) => positionNode(node, 0, computeRowOffset(index, intermediates.length))),
  ];
  if (tail.id !== head.id) nodes.push(positionNode(tail, 1, 0, true));
  const visiblePaths = paths.filter(([firstEdge]) => nodes.some((node) => node.eventuality.id === firstEdge.tail.id));
  const getEdgeKey = (edge) => [edge.head.id, edge.relation, edge.tail.id].join();
  const edgesByKey = new Map(visiblePaths.flat().map((edge) => [getEdgeKey(edge), edge]));
  return { nodes, edges: [...edgesByKey.values()] };
}
