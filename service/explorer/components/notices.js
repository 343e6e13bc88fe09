// Notices for text that resolves to no node or to several, for generalized results, and for an empty graph.

import { h } from "../dom.js";
import { buildAskUrl, buildViewUrl } from "../router.js";
import { createNotice, renderMessage } from "./async-content.js";
import { createChipList } from "./lists.js";

export const isUnknownNodeError = (error) => Boolean(error.suggestions);

/** The choices need not be nodes, so `buildUrl` should use their `name`: `text` is no English. */
export function createAmbiguityNotice(error, buildUrl = ({ name }) => buildAskUrl(name)) {
  const choices = createChipList(error.eventualities, buildUrl);
  return createNotice("That text has several eventualities", h("p", "Choose one of them."), choices);
}

export function createSuggestionList(eventualities, buildUrl) {
  if (!eventualities.length) return null;
  return h("section.suggestions", h("h2", "Nearest in the graph"), createChipList(eventualities, buildUrl));
}

/** Fetch generalized results. A 404, for a missing index or no similar node, resolves to {error}. */
export function fetchGeneralized(api, path, parameters) {
  return api.get(path, { ...parameters, generalize: true }).catch((error) => {
    if (error.status !== 404) throw error;
    return { error };
  });
}

export function createGeneralizationErrorNotice(error) {
  return error && !isUnknownNodeError(error) && createNotice("No generalized results", renderMessage(error.message));
}

export function createGeneralizationNotice(matches, isStale) {
  const describeMatch = ({ how, via }) => ({ exact: "itself", concept: via, entailment: "by entailment" })[how] ?? how;
  const labelMatch = (match) => ({
    ...match.eventuality,
    name: [match.eventuality.name, h("small", describeMatch(match))],
  });
  return h(
    "section.notice.generalized",
    h("h2", "Generalized results"),
    h("p", "These results are pooled from the eventualities below. The corpus may never state them of your sentence."),
    createChipList(matches.map(labelMatch)),
    isStale && renderMessage("The graph has changed since it was indexed. Run `asergraph index`."),
  );
}

/** Return a notice if `stats` are those of an empty graph, and otherwise null. */
export function createEmptyGraphNotice(stats) {
  if (stats.needs_rebuild) {
    const message = "The data directory has documents, but Neo4j holds none of them, as after a backup is restored.";
    return createNotice("The graph must be rebuilt", renderMessage(`${message} Run \`asergraph rebuild\`.`));
  }
  if (stats.eventualities || stats.documents || stats.loading) return null;
  return createNotice(
    "The graph is empty",
    renderMessage("Add documents here, or run `asergraph ingest` on your files. `asergraph demo` serves a sample."),
    createAddButtons(),
  );
}

/** Return the notice for an empty graph if the graph is empty, and otherwise `notice`. */
export const explainEmptyResult = async (api, notice) => createEmptyGraphNotice(await api.get("stats")) ?? notice;

export function createAddButtons() {
  return h(
    "div.actions",
    h("a.button.primary", { href: buildViewUrl("extract") }, "Add text"),
    h("a.button", { href: buildViewUrl("upload") }, "Upload files"),
  );
}
