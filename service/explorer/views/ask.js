// The view of GET /ask: the answers to a question, a topic or a statement.

import { MAX_QUERY_LENGTH } from "../api.js";
import { createAnswerList } from "../components/answer-list.js";
import {
  createErrorNotice,
  createNotice,
  createOptionalContent,
  preloadContent,
  renderMessage,
} from "../components/async-content.js";
import { createFilterBar } from "../components/filter-bar.js";
import { createGroupChart, fetchGroups } from "../components/group-chart.js";
import { createCard, createNodeLink } from "../components/lists.js";
import { createAmbiguityNotice, createEmptyGraphNotice, isUnknownNodeError } from "../components/notices.js";
import { h, setTitle } from "../dom.js";
import { formatNumber, splitWords } from "../format.js";
import { buildFilteredUrl, buildViewUrl, refreshView } from "../router.js";
import { renderGeneralizedResults } from "./generalized.js";

const MAX_ANSWERS = 10;
const SIDEBAR_SIZE = 5;
const ADVICE = "Try the words that the documents would use, or fewer of them.";

export async function renderAskView({ q, where }, api) {
  if (q.length > MAX_QUERY_LENGTH) return createLongTextNotice(q);
  setTitle(q);
  const results = await preloadContent(() => renderResults(q, where, api));
  return [h("header.heading", h("h1", q)), createFilterBar(where, api), results];
}

async function renderResults(q, where, api) {
  const response = await api.get("ask", { q, where, limit: MAX_ANSWERS }).catch((error) => {
    if (!error.isDenied) throw error;
    return { error, topic: q.replace(/.*\?$/, ""), results: [] }; // nodes and edges may still be public
  });
  const emptyGraphNotice =
    !response.error && !response.results.length && createEmptyGraphNotice(await api.get("stats"));
  if (emptyGraphNotice) return emptyGraphNotice;
  const isQuestion = splitWords(response.topic).join() !== splitWords(q).join();
  const hasStatedAnswer = response.results.some((answer) => answer.method === "edge");
  const lookupError = isQuestion ? Promise.resolve() : fetchLookupError(q, api);
  const renderChoices = async () => (await lookupError)?.eventualities && createAmbiguityNotice(await lookupError);
  const renderSimilar = async () => isUnknownNodeError((await lookupError) ?? {}) && renderGeneralizedResults(q, api);
  return [
    createOptionalContent(renderChoices),
    h("div.with-sidebar", h("div.answers", renderAnswers(response)), createSidebar(response, where, api)),
    !hasStatedAnswer && !where.length && createOptionalContent(renderSimilar),
  ];
}

/** Return the error with which `statement` fails to resolve to one node, or null if it is a node. */
function fetchLookupError(statement, api) {
  return api.get("neighbourhood", { head: statement, relation: "Result", limit: 1 }).then(
    () => null,
    (error) => error,
  );
}

function renderAnswers(response) {
  if (response.error) return createErrorNotice(response.error, refreshView);
  if (response.results.length || response.verdict) {
    return [createAnswerList(response), response.warning && h("div.muted", renderMessage(response.warning))];
  }
  const causesLink = h("a.button", { href: buildFilteredUrl("causes") }, "See what the documents do explain");
  return createNotice("No passage answers this", renderMessage(response.reason ?? ""), h("p", ADVICE), causesLink);
}

/** The other direction than the one that was asked, and the nodes that have the topic's words. */
function createSidebar({ topic, intent }, where, api) {
  if (!topic) return null;
  const query = { topic, where, limit: SIDEBAR_SIZE };
  const [otherIntent, title] = intent === "effects" ? ["causes", "What causes it"] : ["effects", "What it leads to"];
  const renderChart = async () => {
    const groups = await fetchGroups(api, otherIntent, query);
    if (!groups.results.length) return null;
    const chart = createGroupChart(api, title, groups, query);
    chart.append(h("p.links", h("a", { href: buildFilteredUrl("chains", { head: topic }) }, "Draw its causal chains")));
    return chart;
  };
  const renderNodes = async () => {
    const { results } = await api.get("search", { q: topic, where, limit: SIDEBAR_SIZE });
    const createRow = ({ eventuality }) =>
      h("li", createNodeLink(eventuality), h("span.value", `${formatNumber(eventuality.frequency)}×`));
    return results.length > 0 && createCard("Open in the graph", null, h("ul.node-list", results.map(createRow)));
  };
  return h("aside.stack", createOptionalContent(renderChart), createOptionalContent(renderNodes));
}

function createLongTextNotice(text) {
  return createNotice(
    "That text is too long to ask",
    h("p", `A question has at most ${formatNumber(MAX_QUERY_LENGTH)} characters.`),
    h("a.button.primary", { href: buildViewUrl("extract", { text }) }, "Add it as a document"),
  );
}
