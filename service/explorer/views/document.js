// The view of one document's text.

import { createNotice, preloadContent } from "../components/async-content.js";
import { createCorrectionForm } from "../components/correction-form.js";
import { createDeleteButton } from "../components/delete-button.js";
import { explainEmptyResult } from "../components/notices.js";
import { createPagedList } from "../components/paged-list.js";
import { renderMetadata } from "../components/passage.js";
import { h, highlightSpans, setTitle } from "../dom.js";
import { formatSourceName } from "../format.js";
import { buildViewUrl } from "../router.js";

const PAGE_LENGTH = 20_000;
const CONTEXT_LENGTH = 1500; // before a cited passage

/** `start` and `length` select a passage to highlight. `index` selects one of several documents with `id`. */
export function renderDocumentView({ source, id, index, start, length, edit }, api) {
  setTitle(formatSourceName(id));
  return preloadContent(async () => {
    const { results } = await api.get("documents", { source, id, offset: index, limit: 2 });
    const summary = results[0];
    if (!summary) return explainEmptyResult(api, createMissingDocumentNotice());
    const key = { source: summary.source, id, index };
    const heading = createHeading(summary);
    const isRepeated = results.length > 1 || index > 0;
    if (edit && !isRepeated) return [heading, await createCorrectionForm(summary, api)];
    const span = start && length ? [Number(start), Number(start) + Number(length)] : null;
    const actions = h(
      "div.actions",
      !isRepeated && h("a.button.secondary", { href: buildViewUrl("document", { ...key, edit: true }) }, "Correct"),
      createDeleteButton(summary, api, () => location.replace(buildViewUrl("documents"))),
    );
    return [heading, isRepeated && createRepeatedIdNotice(), await renderText(key, span, actions, api)];
  });
}

function createHeading({ source, id, metadata }) {
  const sourceLink = h("a", { href: buildViewUrl("documents", { where: `source=${source}` }) }, source);
  return h("header.heading", h("h1", formatSourceName(id)), h("p.metadata", sourceLink, renderMetadata(metadata)));
}

async function renderText(key, span, actions, api) {
  const fetchPage = async (offset) => {
    const page = await api.get("documents/text", { ...key, offset, limit: PAGE_LENGTH });
    return { results: [page], next_offset: page.next_offset };
  };
  const firstOffset = span ? Math.max(0, span[0] - CONTEXT_LENGTH) : 0;
  const renderPage = ({ text, offset }) => {
    const pageSpan = span && offset === firstOffset ? span.map((position) => position - offset) : null;
    return h("span", highlightSpans(text, [{ span: pageSpan, tabindex: -1, autofocus: true }]));
  };
  const startLink = firstOffset > 0 && h("a", { href: buildViewUrl("document", key) }, "Read from the start");
  const pages = createPagedList("div.document-text", await fetchPage(firstOffset), fetchPage, renderPage);
  return h("article.card", h("header", startLink || h("h2", "Text"), actions), pages);
}

function createMissingDocumentNotice() {
  const listLink = h("a.button", { href: buildViewUrl("documents") }, "List the documents");
  return createNotice("No such document", h("p", "It may have been deleted."), listLink);
}

function createRepeatedIdNotice() {
  const message = "They can be deleted together. To correct one, give each its own id in the file, and add it again.";
  return createNotice("Several documents of this source have this id", h("p", message));
}
