// The view of GET /stats.

import { createNotice, preloadContent, renderMessage } from "../components/async-content.js";
import { createFrequencyChart } from "../components/frequency-chart.js";
import { createBar, createCard } from "../components/lists.js";
import { createEmptyGraphNotice } from "../components/notices.js";
import { createSlicedList } from "../components/paged-list.js";
import { h, setTitle } from "../dom.js";
import { formatCount, formatNumber } from "../format.js";
import { buildViewUrl } from "../router.js";
import { describeOrigin, getCategoryClass, getRelationLabel } from "../vocabulary.js";

const PAGE_SIZE = 20;

export async function renderOverview(_, api) {
  setTitle("Overview");
  const content = await preloadContent(async () => renderStats(await api.get("stats")));
  return [h("header.heading", h("h1", "Overview")), content];
}

function renderStats(stats) {
  if (!stats.eventualities && !stats.documents) return createEmptyGraphNotice(stats);
  const createTile = (name) => h("div.card", h("dt", name), h("dd", formatNumber(stats[name])));
  const createLabelRenderer = (describe) => (name) => [name, h("span.muted", ` ${describe(name)}`)];
  const typeList = createCountList(stats.by_type, createLabelRenderer(getRelationLabel), getCategoryClass);
  const patternList = createCountList(stats.by_pattern, (pattern) => pattern || "none");
  return [
    stats.outdated_documents > 0 && createReextractNotice(stats.outdated_documents),
    h("dl.tiles", ["eventualities", "edges", "documents", "words"].map(createTile)),
    h(
      "div.columns",
      h(
        "div.stack",
        createCard("Relation types", "edges", typeList),
        createCard("Origins", "edges", createCountList(stats.by_origin, createLabelRenderer(describeOrigin))),
        stats.sources && createSourceCard(stats),
      ),
      h(
        "div.stack",
        createCard("Frequency curve", "logarithmic axes", createFrequencyChart(stats.frequency_curve)),
        createCard("Patterns", "eventualities", patternList),
      ),
    ),
  ];
}

function createSourceCard({ sources, source_count }) {
  const counts = Object.fromEntries(sources.map(({ name, documents }) => [name, documents]));
  const createLink = (name) => h("a.node", { href: buildViewUrl("documents", { where: `source=${name}` }) }, name);
  const limitMessage =
    `Only ${formatNumber(sources.length)} of the ${formatNumber(source_count)} sources are listed here. ` +
    "`asergraph remove --list` lists them all.";
  const limitNote = source_count > sources.length && h("div.muted", renderMessage(limitMessage));
  return createCard("Sources", "documents", limitNote, createCountList(counts, createLink));
}

function createReextractNotice(documentCount) {
  const message = `Other rules extracted ${formatCount(documentCount, "document")}. Run \`asergraph reextract\`.`;
  return createNotice("The extraction rules have changed", renderMessage(message));
}

function createCountList(counts, renderLabel = String, getClassName = () => "plain") {
  const entries = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  const createRow = ([name, count]) =>
    h(
      `li.row.${getClassName(name)}`,
      h("span.label", renderLabel(name)),
      createBar(count / (entries[0][1] || 1)),
      h("span.value", formatNumber(count)),
    );
  return createSlicedList("ol.rows.counts", entries, PAGE_SIZE, createRow);
}
