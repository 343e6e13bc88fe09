// Hash routing. The URL fragment holds all of a view's state, as in #/ask?q=data+loss&where=team%3Dweb.

import { buildQueryString } from "./api.js";

export const buildViewUrl = (view, parameters = {}) => `#/${view}${buildQueryString(parameters)}`;

/** Like `buildViewUrl`, and keep the filters of the current view. */
export function buildFilteredUrl(view, parameters = {}) {
  return buildViewUrl(view, { ...parameters, where: getCurrentRoute().parameters.where });
}

export const buildAskUrl = (q) => buildFilteredUrl("ask", { q });

/** An eventuality that is no node has no frequency. Only its `name` can be parsed again, so that is asked. */
export function buildNodeUrl({ text, name, frequency }) {
  return frequency === 0 ? buildAskUrl(name) : buildViewUrl("explore", { head: text });
}

/** Parse the URL fragment. `edge` selects the evidence dialog, and `viewUrl` is the URL without that dialog. */
export function getCurrentRoute() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  const pairs = new URLSearchParams(query);
  const { from, by, to, inverse, ...scalars } = Object.fromEntries(pairs);
  const parameters = { ...scalars, where: pairs.getAll("where") };
  const edge = from && by && to ? { head: from, relation: by, tail: to, inverse, where: parameters.where } : null;
  return { view, parameters, edge, viewUrl: buildViewUrl(view, parameters) };
}

/** Return the URL of the current view with `changes` to its parameters. A null value removes one. */
export function buildModifiedUrl(changes) {
  const { view, parameters } = getCurrentRoute();
  return buildViewUrl(view, { ...parameters, ...changes });
}

/** Return the URL that opens an edge's evidence dialog over the current view. */
export function buildEdgeUrl({ head, relation, tail, isPooled }) {
  return buildModifiedUrl({ from: head.text, by: relation, to: tail.text, inverse: isPooled || null });
}

export const refreshView = () => dispatchEvent(new Event("refresh"));

/** Navigate to `url`. The current URL is rendered again, since the graph may have changed. */
export function navigateTo(url) {
  if (url === location.hash) refreshView();
  else location.hash = url;
}

/** Record `changes` in the URL without rendering, unless the user has left the view that contains `element`. */
export function updateUrl(element, changes) {
  if (!element.isConnected) return;
  history.replaceState(history.state, "", buildModifiedUrl(changes));
  dispatchEvent(new Event("urlreplaced"));
}
