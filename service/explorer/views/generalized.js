// Results pooled from similar eventualities, chiefly for a sentence that is not a node.

import { createAsyncContent, createNotice } from "../components/async-content.js";
import { createGroupCard, createNodeLink, createProbabilityRow, createSupportList } from "../components/lists.js";
import { createNeighborhoodGraph } from "../components/neighborhood-graph.js";
import {
  createEmptyGraphNotice,
  createGeneralizationErrorNotice,
  createGeneralizationNotice,
  createSuggestionList,
  fetchGeneralized,
} from "../components/notices.js";
import { h } from "../dom.js";
import { buildAskUrl } from "../router.js";
import { listRelationTypes } from "../vocabulary.js";

// Each type costs one request. With `inverse`, these categories cover most edges in both directions.
const RELATION_TYPES = ["Contingency", "Temporal", "Comparison"].flatMap(listRelationTypes);
const ADVICE = "A node is a short statement. Asking also takes a question or a topic, and searches the sentences.";
const CAPTION = "Dashed edges are generalized. Click a node to open it.";

/** Render the page for a `sentence` whose lookup failed with the 404 `error`. */
export async function renderUnknownNode(sentence, error, api) {
  const heading = h("header.heading", h("h1", sentence), h("p.metadata", "The graph has no node for exactly this."));
  const emptyGraphNotice = !error.suggestions.length && createEmptyGraphNotice(await api.get("stats"));
  if (emptyGraphNotice) return [heading, emptyGraphNotice];
  const askLink = h("a.button.primary", { href: buildAskUrl(sentence) }, "Ask about it");
  return [
    heading,
    createNotice("Ask instead", h("p", ADVICE), askLink),
    createAsyncContent(() => renderGeneralizedResults(sentence, api)),
    createSuggestionList(error.suggestions),
  ];
}

/** Return the results for `head`, or a notice that there is no index, or else false. */
export async function renderGeneralizedResults(head, api) {
  const fetchResults = (relation) =>
    fetchGeneralized(api, "eventualities", { head, relation, inverse: true, limit: 4 });
  const first = await fetchResults(RELATION_TYPES[0]);
  const allResponses = first.error ? [] : [first, ...(await Promise.all(RELATION_TYPES.slice(1).map(fetchResults)))];
  const responses = allResponses.filter((response) => response.results?.length);
  if (!responses.length) return createGeneralizationErrorNotice(first.error) ?? false;

  const matches = responses.flatMap((response) => response.matches);
  const matchesById = new Map(matches.map((match) => [match.eventuality.id, match]));
  const getNode = ({ eventuality, answer }) => ({ ...eventuality, name: answer ?? eventuality.name });
  const createRow = (result) =>
    createProbabilityRow(createNodeLink(getNode(result)), result.confidence, null, createSupportList(result));
  const cards = responses.map(({ relations, results }) =>
    createGroupCard(relations[0], "out", h("ol.rows", results.map(createRow)), "confidence"),
  );
  const edgeGroups = responses.map(({ head, relations: [relation], results }) =>
    results.map((result) => ({ head, relation, tail: getNode(result), isInferred: true })),
  );
  return [
    createGeneralizationNotice([...matchesById.values()], first.stale),
    h("div.split", h("div.groups", cards), createNeighborhoodGraph(first.head, edgeGroups, CAPTION, api.signal)),
  ];
}
