// The eventualities and relations that POST /extract finds in a text.

import { h, highlightSpans } from "../dom.js";
import { formatCount, formatNumber } from "../format.js";
import { isCoOccurrence } from "../vocabulary.js";
import { createNotice } from "./async-content.js";
import { createCard, createRelationTag } from "./lists.js";
import { createSlicedList } from "./paged-list.js";

const PAGE_SIZE = 30;

export function renderExtraction(text, { eventualities, relations, skipped = [] }) {
  const skipLines = skipped.map(({ offset, reason }) => h("p", `From character ${formatNumber(offset)}: ${reason}`));
  const skipNotice = skipLines.length > 0 && createNotice("Skipped", skipLines);
  if (!eventualities.length) {
    return [skipNotice, createNotice("No eventualities", h("p", "They come from English statements, not questions."))];
  }
  const sortedRelations = relations.toSorted((a, b) => isCoOccurrence(a.type) - isCoOccurrence(b.type));
  const createRelationRow = ({ head, type, tail, origin, connective, hedged }) =>
    h(
      "li",
      h("span.edge", eventualities[head].name, createRelationTag(type), eventualities[tail].name),
      h("span.muted", connective ? `${type}, from the ${origin} “${connective}”` : type, hedged && ", hedged"),
    );
  const createEventualityRow = ({ name, text, pattern }) =>
    h("li", h("span", name), h("span.muted", h("code", text), ` · ${pattern}`));
  const predicateMarks = eventualities.map(({ center }) => ({ span: center }));
  return [
    skipNotice,
    h(
      "div.columns",
      createCard(
        formatCount(eventualities.length, "eventuality", "eventualities"),
        null,
        h("p.extracted-text", { tabindex: 0 }, highlightSpans(text, predicateMarks)),
        createSlicedList("ol.extraction-list", eventualities, PAGE_SIZE, createEventualityRow),
      ),
      createCard(
        formatCount(relations.length, "relation"),
        null,
        createSlicedList("ol.extraction-list", sortedRelations, PAGE_SIZE, createRelationRow),
      ),
    ),
  ];
}
