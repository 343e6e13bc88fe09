// The view of one eventuality and its neighbors.

import { createNotice, preloadContent } from "../components/async-content.js";
import { createEvidenceLink, createGroupCard, createNodeLink, createProbabilityRow } from "../components/lists.js";
import { createNeighborhoodGraph } from "../components/neighborhood-graph.js";
import { createAmbiguityNotice, isUnknownNodeError } from "../components/notices.js";
import { createPagedList } from "../components/paged-list.js";
import { h, setTitle } from "../dom.js";
import { formatCount } from "../format.js";
import { buildAskUrl, buildViewUrl } from "../router.js";
import { ENTAILS, getInverseType, isCoOccurrence } from "../vocabulary.js";
import { renderGeneralizedResults, renderUnknownNode } from "./generalized.js";

const FIRST_PAGE_SIZE = 4;
const PAGE_SIZE = 20;
const CAPTION = "The highest-weight edges. Click a node to open it, or an edge to read its sentences.";

export function renderExploreView({ head, generalize }, api) {
  setTitle(head);
  return preloadContent(async () => {
    try {
      return await renderNode(head, generalize === "true", api);
    } catch (error) {
      if (error.eventualities) return createAmbiguityNotice(error);
      if (isUnknownNodeError(error)) return renderUnknownNode(head, error, api);
      throw error;
    }
  });
}

async function renderNode(reference, generalize, api) {
  const response = await api.get("neighbourhood", { head: reference, limit: FIRST_PAGE_SIZE });
  const { head } = response;
  const heading = createHeading(head, generalize);
  setTitle(head.name);
  if (generalize) {
    return [
      heading,
      (await renderGeneralizedResults(head.text, api)) || createNotice("No similar eventuality has edges"),
    ];
  }

  const relationGroups = mergeInverseGroups(response.groups).map((group) => fetchRelationGroup(head, group, api));
  const groups = (await Promise.all([...relationGroups, fetchEntailmentGroups(head, api)])).flat();
  if (!groups.length) return [heading, createNotice("No edges", h("p", "The corpus relates this to nothing else."))];
  groups.sort((a, b) => isCoOccurrence(a.relation) - isCoOccurrence(b.relation));
  const cards = groups.map((group) => group.card);
  const edgeGroups = groups.map((group) => group.edges);
  const figure = createNeighborhoodGraph(head, edgeGroups, CAPTION, api.signal);
  return [heading, h("div.split", h("div.groups", cards), figure)];
}

function createHeading(head, generalize) {
  const createLink = (view, label, parameters) =>
    h("a", { href: buildViewUrl(view, { head: head.text, ...parameters }) }, label);
  return h(
    "header.heading",
    h("h1", head.name),
    h(
      "p.metadata",
      h("code", head.text),
      h("span", { title: "Its pattern" }, head.pattern),
      h("span", `said ${formatCount(head.frequency, "time")}`),
      h("a", { href: buildAskUrl(head.name) }, "Ask why"),
      createLink("relate", "Relate to…"),
      generalize ? createLink("explore", "Exact results") : createLink("explore", "Generalize", { generalize: true }),
    ),
  );
}

function buildEdge(center, relation, direction, neighbor) {
  const [head, tail] = direction === "out" ? [center, neighbor] : [neighbor, center];
  return { head, relation, tail };
}

/** "A, so B" and "B because A" state one fact, so incoming edges are listed under their inverse type, if any. */
function mergeInverseGroups(groups) {
  const getHeading = ({ relation, direction }) =>
    direction === "in" && getInverseType(relation) ? [getInverseType(relation), "out"] : [relation, direction];
  return [...Map.groupBy(groups, (group) => getHeading(group).join()).values()].map((storedGroups) => {
    const [relation, direction] = getHeading(storedGroups[0]);
    return { relation, direction, storedGroups };
  });
}

function convertGroupToPage({ neighbours, total }, offset) {
  const nextOffset = offset + neighbours.length;
  return { results: neighbours, next_offset: neighbours.length && nextOffset < total.edges ? nextOffset : null };
}

async function fetchRelationGroup(head, { relation, direction, storedGroups: [stored, inverse] }, api) {
  const fetchPage = async (offset, limit = PAGE_SIZE) => {
    const paging = { head: head.text, limit, offset };
    if (inverse) return api.get("eventualities", { ...paging, relation, inverse: true });
    const { groups } = await api.get("neighbourhood", {
      ...paging,
      relation: stored.relation,
      direction: stored.direction,
    });
    return groups.length ? convertGroupToPage(groups[0], offset) : { results: [] };
  };
  const firstPage = inverse ? await fetchPage(0, FIRST_PAGE_SIZE) : convertGroupToPage(stored, 0);
  const isPooled = Boolean(getInverseType(relation));
  const toEdge = ({ eventuality, weight }) => ({
    ...buildEdge(head, relation, direction, eventuality),
    weight,
    isPooled,
  });
  const createRow = (neighbor) =>
    createProbabilityRow(
      createNodeLink(neighbor.eventuality),
      neighbor.probability,
      createEvidenceLink(toEdge(neighbor)),
    );
  const list = createPagedList("ol.rows", firstPage, fetchPage, createRow);
  const card = createGroupCard(relation, direction, list);
  return { relation, edges: firstPage.results.map(toEdge), card };
}

async function fetchEntailmentGroups(head, api) {
  const response = await api.get("entailments", { head: head.text }).catch((error) => {
    if (error.status !== 404) throw error;
    return { entails: [], entailed_by: [] };
  });
  const computeProbability = (rule) => 1 / (1 + Math.exp(-rule.score)); // the score is in log odds
  const createRow = (rule) =>
    createProbabilityRow(
      createNodeLink(rule.eventuality),
      computeProbability(rule),
      null,
      `by the rule for ${rule.predicate}`,
    );
  const renderRules = (rules) => [
    h("ol.rows", rules.map(createRow)),
    response.stale && h("p.muted", "The graph has changed since these rules were learned."),
  ];
  return Object.entries({ out: response.entails, in: response.entailed_by })
    .filter(([, rules]) => rules.length)
    .map(([direction, rules]) => ({
      relation: ENTAILS,
      edges: rules.map((rule) => ({ ...buildEdge(head, ENTAILS, direction, rule.eventuality), isInferred: true })),
      card: createGroupCard(ENTAILS, direction, renderRules(rules)),
    }));
}
