// The view of GET /documents.

import { createNotice, preloadContent } from "../components/async-content.js";
import { createDeleteButton } from "../components/delete-button.js";
import { createFilterBar } from "../components/filter-bar.js";
import { createAddButtons, explainEmptyResult } from "../components/notices.js";
import { createPagedList } from "../components/paged-list.js";
import { renderMetadata } from "../components/passage.js";
import { h, setTitle } from "../dom.js";
import { formatSourceName } from "../format.js";
import { buildViewUrl } from "../router.js";

const PAGE_SIZE = 20;

export async function renderDocumentsView({ where }, api) {
  setTitle("Documents");
  return [
    h("header.heading", h("h1", "Documents"), h("p.metadata", "Read, correct or delete what the graph is built from.")),
    createFilterBar(where, api, createAddButtons()),
    await preloadContent(() => renderList(where, api)),
  ];
}

async function renderList(where, api) {
  let deletedCount = 0; // each deletion moves the later documents to a lower offset
  const fetchPage = async (offset) => {
    const page = await api.get("documents", { where, preview: true, limit: PAGE_SIZE, offset: offset - deletedCount });
    return { ...page, next_offset: page.next_offset && page.next_offset + deletedCount };
  };
  const firstPage = await fetchPage(0);
  if (!firstPage.results.length) {
    const message = where.length ? "None meets these filters." : "This graph has only imported nodes and edges.";
    return explainEmptyResult(api, createNotice("No documents", h("p", message)));
  }
  const rows = [];
  const removeRows = (deleted) => {
    for (const { summary, element } of rows) {
      if (summary.source !== deleted.source || summary.id !== deleted.id) continue;
      element.replaceChildren(h("p.muted", { role: "status" }, `Deleted “${formatSourceName(summary.id)}”.`));
      element.tabIndex = -1;
      element.focus();
      deletedCount += 1;
    }
  };
  const createRow = (summary) => {
    const index = rows.filter((row) => row.summary.source === summary.source && row.summary.id === summary.id).length;
    const element = renderRow(
      summary,
      index,
      createDeleteButton(summary, api, () => removeRows(summary)),
    );
    rows.push({ summary, element });
    return element;
  };
  return h("section.card", createPagedList("ol.document-list", firstPage, fetchPage, createRow));
}

/** `index` counts the earlier documents with the same source and id. */
function renderRow({ source, id, metadata, preview }, index, deleteButton) {
  const name = formatSourceName(id);
  const buildUrl = (parameters) => buildViewUrl("document", { source, id, index: index || null, ...parameters });
  const sourceUrl = buildViewUrl("documents", { where: `source=${source}` });
  return h(
    "li",
    h(
      "div",
      h("a.document-link", { href: buildUrl() }, h("strong", name), " ", preview),
      h("p.provenance", h("a", { href: sourceUrl, title: source }, formatSourceName(source)), renderMetadata(metadata)),
    ),
    h(
      "div.actions",
      h("a.button.secondary", { href: buildUrl({ edit: true }), "aria-label": `Correct ${name}` }, "Correct"),
      deleteButton,
    ),
  );
}
