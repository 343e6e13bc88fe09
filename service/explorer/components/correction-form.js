// The form that replaces a document's text, and keeps its id and metadata.

import { createForm, h } from "../dom.js";
import { formatNumber } from "../format.js";
import { buildViewUrl } from "../router.js";
import { createAsyncContent, createNotice, renderMessage } from "./async-content.js";
import { createJobStatus } from "./job-status.js";

const MAX_TEXT_LENGTH = 2_000_000;
const CORRECTIONS_SOURCE = "corrections";
const FILE_SOURCE_MESSAGE =
  "This document was ingested from a file, which stays unchanged. " +
  `Saving moves it to the source “${CORRECTIONS_SOURCE}”. Ingesting the file again would add the original beside it.`;

export async function createCorrectionForm({ source, id, metadata }, api) {
  const { text, next_offset } = await api.get("documents/text", { source, id, limit: MAX_TEXT_LENGTH });
  if (next_offset != null) {
    const message = `It has over ${formatNumber(MAX_TEXT_LENGTH)} characters. Correct its file, and add that again.`;
    return createNotice("This document is too long to edit here", renderMessage(message));
  }
  // Only `asergraph ingest` writes to a source that is a file's path.
  const isFileSource = source.startsWith("/");
  const target = isFileSource ? { source: CORRECTIONS_SOURCE, id: `${source}#${id}` } : { source, id };
  const textarea = h("textarea", { rows: 14, required: true, "aria-label": "Text" }, text);
  const progress = h("div");
  const renderLink = () => h("a", { href: buildViewUrl("document", target) }, "Read the document");
  const saveText = async () => {
    const documents = [{ id: target.id, text: textarea.value, metadata }];
    const job = await api.post("documents", { source: target.source, documents });
    if (isFileSource) await deleteIfPresent({ source, id }, api);
    return createJobStatus(job.id, api, renderLink);
  };
  return createForm(
    "form.card.text-form",
    () => progress.replaceChildren(createAsyncContent(saveText, { autoRetry: false })),
    isFileSource && h("p.muted", FILE_SOURCE_MESSAGE),
    textarea,
    h(
      "div.actions",
      h("button.primary", "Save correction"),
      h("a.button", { href: buildViewUrl("document", { source, id }) }, "Cancel"),
    ),
    progress,
  );
}

function deleteIfPresent(key, api) {
  return api.delete("documents", key).catch((error) => {
    if (error.status !== 404) throw error;
  });
}
