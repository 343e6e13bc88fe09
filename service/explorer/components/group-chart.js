// A bar chart of the groups of GET /causes or /effects. Each bar expands to its evidence.

import { h } from "../dom.js";
import { formatNumber } from "../format.js";
import { buildFilteredUrl, getCurrentRoute, updateUrl } from "../router.js";
import { createBar, createCard } from "./lists.js";
import { createPagedList } from "./paged-list.js";
import { createCausalPassageList, renderSupport } from "./passage.js";

const MAX_PAGE_SIZE = 100;
const MAX_LISTED_MEMBERS = 5;

/** Fetch the first page of the groups that `query`, a {topic, where, limit}, selects from the endpoint `intent`. */
export function fetchGroups(api, intent, query) {
  const limit = Math.min(MAX_PAGE_SIZE, Math.max(query.limit, getOpenIndex(intent) + 1));
  return api.get(intent, { ...query, limit });
}

/** `firstPage` is the result of `fetchGroups` for `query`. */
export function createGroupChart(api, title, firstPage, query) {
  const { intent, results, truncated } = firstPage;
  if (!results.length) return createCard(title, null, h("p.muted", "No sentence states one."));
  const fetchPage = (offset) => api.get(intent, { ...query, offset });
  const createRow = (group, index) => h("li", createExpandableBar(group, results[0].document_count, intent, index));
  return createCard(
    title,
    truncated ? "documents, at least" : "documents",
    createPagedList(`ol.chart.${intent}`, firstPage, fetchPage, createRow),
  );
}

/** The URL parameter `open` names the bar that was expanded last, as in "causes-3". Return its index, or -1. */
function getOpenIndex(intent) {
  const [openIntent, index] = getCurrentRoute().parameters.open?.split("-") ?? [];
  return openIntent === intent && /^\d+$/.test(index) ? Number(index) : -1;
}

function createExpandableBar(group, maxCount, intent, index) {
  const ontoggle = () => {
    if (details.open && details.children.length === 1) details.append(renderGroupEvidence(group));
    if (details.open || getOpenIndex(intent) === index) {
      updateUrl(details, { open: details.open ? `${intent}-${index}` : null });
    }
  };
  const summary = h(
    "summary",
    h("span.label", group.text),
    createBar(group.document_count / maxCount),
    h("span.value", formatNumber(group.document_count)),
  );
  const details = h("details", { open: getOpenIndex(intent) === index, ontoggle }, summary);
  return details;
}

function renderGroupEvidence(group) {
  const otherNames = group.members.slice(1, MAX_LISTED_MEMBERS + 1).map((member) => `“${member.name}”`);
  const unlistedCount = group.member_count - 1 - otherNames.length;
  return h(
    "div.group-evidence",
    renderSupport(group),
    otherNames.length > 0 &&
      h("p.muted", `Also as ${otherNames.join(", ")}`, unlistedCount > 0 && ` and ${formatNumber(unlistedCount)} more`),
    createCausalPassageList(group.evidence),
    h(
      "p.links",
      h("a", { href: buildFilteredUrl("causes", { topic: group.text }) }, "Its causes and effects"),
      h("a", { href: buildFilteredUrl("chains", { head: group.text }) }, "Chains from it"),
    ),
  );
}
