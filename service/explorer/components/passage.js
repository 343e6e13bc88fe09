// A cited passage, with its cause and its effect marked, and a link to its document.

import { h, highlightSpans } from "../dom.js";
import { formatCount, formatPercent, formatSourceName } from "../format.js";
import { buildViewUrl } from "../router.js";

/** A role is the CSS class and the label of a mark. */
export const ROLES = {
  cause: { class: "cause", title: "cause" },
  effect: { class: "effect", title: "effect" },
  condition: { class: "cause", title: "condition" },
  earlier: { class: "cause", title: "earlier" },
  later: { class: "effect", title: "later" },
  answer: { class: "cause", title: "answer" },
  topic: { class: "effect", title: "topic" },
};

const METHOD_NOTES = { generalized: "matched by meaning", passage: "a guess from nearby text" };

export const createLegend = (roles) =>
  h(
    "p.legend",
    roles.map((role) => h("mark", role, role.title)),
  );

/** `marks` are as for `highlightSpans`, and `notes` are strings to show after the source. */
export function renderPassage({ text, source, document, start, metadata }, marks, notes = []) {
  const url = buildViewUrl("document", { source, id: document, start, length: Array.from(text).length });
  const label = [source, document].filter(Boolean).map(formatSourceName).join(" · ");
  return h(
    "li.passage",
    h("blockquote", highlightSpans(text, marks)),
    h(
      "p.provenance",
      h("a", { href: url, title: `Read the document in ${source}` }, label),
      renderMetadata(metadata),
      notes.filter(Boolean).map((note) => h("span", note)),
    ),
  );
}

/** List the passages of a group or of a chain's hop. */
export function createCausalPassageList(passages) {
  const renderItem = (passage) =>
    renderPassage(passage, [
      { span: passage.cause_span, ...ROLES.cause },
      { span: passage.effect_span, ...ROLES.effect },
    ]);
  return h("ol.passages", passages.map(renderItem));
}

export function renderMetadata(metadata) {
  return Object.entries(metadata).map(([name, value]) => h("span.field", `${name} `, h("span", String(value))));
}

/** Describe how well an answer, a group or a hop is supported. */
export function renderSupport({ confidence, document_count, method, hedged }) {
  const caveats = [METHOD_NOTES[method], hedged && "stated only as possible"].filter(Boolean);
  return h(
    "p.support-summary",
    h("span", `${formatPercent(confidence)} confidence`),
    h("span", formatCount(document_count, "document")),
    caveats.map((caveat) => h("span.caveat", caveat)),
  );
}
