// Eventualities and edges as lists. Every element of the graph canvas is also a link here, for keyboard users.

import { h } from "../dom.js";
import { formatNumber, formatPercent } from "../format.js";
import { buildEdgeUrl, buildNodeUrl } from "../router.js";
import { getCategoryClass, getInverseType, getRelationLabel } from "../vocabulary.js";

export const createNodeLink = (eventuality) => h("a.node", { href: buildNodeUrl(eventuality) }, eventuality.name);

export function createChipList(eventualities, buildUrl = buildNodeUrl) {
  const createChip = (eventuality) => h("li", h("a", { href: buildUrl(eventuality) }, eventuality.name));
  return h("ul.chips", eventualities.map(createChip));
}

export function createBar(fraction) {
  const fill = h("span");
  fill.style.width = `${fraction * 100}%`;
  return h("span.bar", { "aria-hidden": "true" }, fill);
}

export function createRelationTag(relation) {
  return h(`span.relation.${getCategoryClass(relation)}`, { title: relation }, getRelationLabel(relation));
}

export function createEvidenceLink(edge, label = `${formatNumber(edge.weight)}×`) {
  const title = `Read the sentences: ${edge.head.name} ${getRelationLabel(edge.relation)} ${edge.tail.name}`;
  return h("a.evidence", { href: buildEdgeUrl(edge), title, "aria-label": title }, label);
}

export function createProbabilityRow(label, probability, evidenceLink, details, formatValue = formatPercent) {
  return h(
    "li.row",
    h("span.label", label),
    createBar(probability),
    h("span.value", formatValue(probability)),
    evidenceLink || h("span"),
    details && h("div.row-details", details),
  );
}

/** List the stored edges that support a generalized result. */
export function createSupportList({ concept, support }) {
  const createItem = (edge) =>
    h("li", createEvidenceLink(edge, `${edge.head.name} · ${getRelationLabel(edge.relation)} · ${edge.tail.name}`));
  return h(
    "details.support",
    h("summary", concept ? `Evidence for “${concept}”` : "Evidence"),
    h("ul", support.map(createItem)),
  );
}

/** `note` defaults to the stored types that a card with this heading counts. */
export function createGroupCard(relation, direction, content, note = describeTypes(relation, direction)) {
  const header = h("header", h("h2", getRelationLabel(relation, direction)), h("span.type", note));
  return h(`section.card.group.${getCategoryClass(relation)}`, header, content);
}

function describeTypes(relation, direction) {
  const inverseType = getInverseType(relation);
  if (inverseType) return inverseType === relation ? `${relation} ↔` : `${relation} + inverse ${inverseType}`;
  return direction === "out" ? `${relation} →` : `← ${relation}`;
}

export function createCard(title, note, ...content) {
  return h("section.card", h("header", h("h2", title), note && h("span.type", note)), content);
}
