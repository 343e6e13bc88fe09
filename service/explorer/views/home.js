// The home view: the search form, and the corpus's top causes and effects.

import { createOptionalContent, preloadContent } from "../components/async-content.js";
import { createFilterBar } from "../components/filter-bar.js";
import { createGroupChart, fetchGroups } from "../components/group-chart.js";
import { createChipList } from "../components/lists.js";
import { createEmptyGraphNotice } from "../components/notices.js";
import { createSearchForm } from "../components/search-form.js";
import { h } from "../dom.js";
import { formatCount } from "../format.js";

const EXAMPLE_COUNT = 6;
const CHART_SIZE = 6;
const CHART_TITLES = { causes: "Top causes", effects: "Top effects" };
const SUBTITLE = "Ask about your documents. Each answer comes with the sentences that say so.";

export async function renderHomeView({ where }, api) {
  const content = await preloadContent(async () => {
    const [stats, examples] = await Promise.all([api.get("stats"), api.get("examples", { limit: EXAMPLE_COUNT })]);
    return createEmptyGraphNotice(stats) ?? renderSummary(stats, examples, where, api);
  });
  return [
    h("div.hero", h("h1", "What happens, and why"), h("p.subtitle", SUBTITLE), createSearchForm({ autofocus: true })),
    content,
  ];
}

function renderSummary(stats, examples, where, api) {
  const query = { where, limit: CHART_SIZE };
  const createChart = ([intent, title]) =>
    createOptionalContent(async () => createGroupChart(api, title, await fetchGroups(api, intent, query), query));
  const nodeCount = formatCount(stats.eventualities, "eventuality", "eventualities");
  const size = `${nodeCount} and ${formatCount(stats.edges, "edge")}, from ${formatCount(stats.documents, "document")}`;
  return [
    createChipList(examples.results.map((result) => result.eventuality)),
    where.length > 0 && createFilterBar(where, api),
    h("div.columns", Object.entries(CHART_TITLES).map(createChart)),
    h("p.muted.graph-size", "This graph has ", h("a", { href: "#/overview" }, size), "."),
  ];
}
