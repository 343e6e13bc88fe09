// The view of GET /causes and /effects, for a topic or for the whole corpus.

import { createNotice, preloadContent, renderMessage } from "../components/async-content.js";
import { createFilterBar } from "../components/filter-bar.js";
import { createGroupChart, fetchGroups } from "../components/group-chart.js";
import { explainEmptyResult } from "../components/notices.js";
import { createLegend, ROLES } from "../components/passage.js";
import { createField, createForm, h, setTitle } from "../dom.js";
import { buildAskUrl, buildFilteredUrl, navigateTo } from "../router.js";

const PAGE_SIZE = 12;
const SUBTITLE = "Those that say the same are grouped, and counted by document. Open a bar to read its sentences.";

export async function renderCausesView({ topic, where }, api) {
  const title = topic ? `Causes and effects of “${topic}”` : "Top causes and effects";
  setTitle(title);
  const input = h("input", { value: topic, placeholder: "The whole corpus" });
  const submitTopic = () => navigateTo(buildFilteredUrl("causes", { topic: input.value.trim() || null }));
  return [
    h("header.heading", h("h1", title), h("p.metadata", SUBTITLE)),
    createForm("form.card.inline.topic-form", submitTopic, createField("Topic", input), h("button.primary", "Show")),
    createFilterBar(where, api, createLegend([ROLES.cause, ROLES.effect])),
    await preloadContent(() => renderCharts({ topic, where, limit: PAGE_SIZE }, api)),
  ];
}

async function renderCharts(query, api) {
  const [causes, effects] = await Promise.all(["causes", "effects"].map((intent) => fetchGroups(api, intent, query)));
  if (!causes.results.length && !effects.results.length) {
    const askLink = query.topic && h("a.button", { href: buildAskUrl(query.topic) }, "Ask about it");
    return explainEmptyResult(api, createNotice("No causes or effects", renderMessage(causes.reason ?? ""), askLink));
  }
  return h(
    "div.columns",
    createGroupChart(api, "Causes", causes, query),
    createGroupChart(api, "Effects", effects, query),
  );
}
