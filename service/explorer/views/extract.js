// The view that previews what is extracted from a pasted text, and adds that text to the graph.

import { createAsyncContent, createNotice, renderMessage } from "../components/async-content.js";
import { renderExtraction } from "../components/extraction.js";
import { createJobStatus } from "../components/job-status.js";
import { createButton, createField, createForm, h, setTitle } from "../dom.js";
import { formatNumber } from "../format.js";
import { computeDocumentId, getLastAdded, resemblesLastAdded, storeLastAdded } from "../pasted-text.js";
import { buildViewUrl, updateUrl } from "../router.js";

const MAX_TEXT_LENGTH = 100_000; // the limit of POST /extract
const DEFAULT_SOURCE = "explorer";
const EXAMPLE_TEXT = "The train was cancelled, so we took a taxi. We arrived on time although the traffic was heavy.";

export function renderExtractView({ text, source, job }, api) {
  setTitle("Add text");
  const textarea = h(
    "textarea",
    { rows: 6, required: true, autofocus: !text, "aria-label": "Text", placeholder: "Paste English text" },
    text,
  );
  const sourceInput = h("input", { value: source ?? getLastAdded()?.source ?? DEFAULT_SOURCE, required: true });
  const replaceOption = createReplaceOption(textarea, sourceInput);
  const [progress, preview] = [h("div", job && createJobStatus(job, api, renderDocumentLink)), h("div")];

  /** Preview the text in the box. Return false if it is too long. */
  function extractText() {
    const text = textarea.value;
    const isWithinLimit = text.length <= MAX_TEXT_LENGTH;
    const renderPreview = async () => renderExtraction(text, await api.post("extract", { text }));
    preview.replaceChildren(isWithinLimit ? createAsyncContent(renderPreview) : createLongTextNotice());
    updateUrl(form, { text: isWithinLimit ? text : null });
    return isWithinLimit;
  }

  async function addText() {
    const [text, source] = [textarea.value, (sourceInput.value = sourceInput.value.trim())];
    const id = replaceOption.getReplacedId() ?? computeDocumentId(text.trim());
    const job = await api.post("documents", { source, documents: [{ id, text: text.trim() }] });
    storeLastAdded(source, id, text);
    replaceOption.reset();
    updateUrl(form, { source, job: job.id });
    return createJobStatus(job.id, api, renderDocumentLink);
  }

  function handleInput() {
    exampleButton.hidden = textarea.value !== "";
    progress.replaceChildren(); // the outcome and the preview are those of the earlier text
    preview.replaceChildren();
  }

  function showExample() {
    textarea.value = EXAMPLE_TEXT;
    textarea.dispatchEvent(new Event("input"));
    textarea.focus();
    extractText();
  }

  const exampleButton = createButton("button", "Try an example", showExample, { hidden: Boolean(text) });
  const extractButton = createButton("button", "Extract", () => textarea.reportValidity() && extractText());
  const form = createForm(
    "form.card.text-form",
    () => extractText() && progress.replaceChildren(createAsyncContent(addText, { autoRetry: false })),
    textarea,
    replaceOption.element,
    h(
      "div.actions",
      createField("Source name", sourceInput),
      h("button.primary", "Add to graph"),
      extractButton,
      exampleButton,
    ),
    progress,
  );
  textarea.addEventListener("input", handleInput);
  sourceInput.addEventListener("input", () => updateUrl(form, { source: sourceInput.value.trim() }));
  if (text) extractText();
  const uploadLink = h("a", { href: buildViewUrl("upload") }, "Upload files instead");
  const subtitle = h("p.metadata", h("span", "Extract shows what a text says, and stores nothing."), uploadLink);
  return [h("header.heading", h("h1", "Add text"), subtitle), form, preview];
}

/** A checkbox to replace the text that was added last. Until the user sets it, it follows the texts' similarity. */
function createReplaceOption(textarea, sourceInput) {
  let isSetByUser = false;
  const checkbox = h("input", { type: "checkbox", onchange: () => (isSetByUser = true) });
  const label = h("span");
  const element = h("label.checkbox", checkbox, label);
  const update = () => {
    const lastAdded = getLastAdded();
    element.hidden = !textarea.value || lastAdded?.source !== sourceInput.value.trim();
    label.textContent = `Replace the text that was added last, “${lastAdded?.id}”`;
    if (!isSetByUser) checkbox.checked = resemblesLastAdded(textarea.value);
  };
  const reset = () => {
    isSetByUser = false;
    update();
  };
  for (const control of [textarea, sourceInput]) control.addEventListener("input", update);
  update();
  return { element, reset, getReplacedId: () => (checkbox.checked && !element.hidden ? getLastAdded().id : null) };
}

function renderDocumentLink({ source }) {
  const { id } = getLastAdded() ?? {};
  return h(
    "p.links",
    id && h("a", { href: buildViewUrl("document", { source, id }) }, "Read the document"),
    h("a", { href: buildViewUrl("causes", { where: `source=${source}` }) }, "This source's causes and effects"),
  );
}

function createLongTextNotice() {
  const message = `The limit is ${formatNumber(MAX_TEXT_LENGTH)} characters. Upload it, or run \`asergraph ingest\`.`;
  const uploadLink = h("a.button.primary", { href: buildViewUrl("upload") }, "Upload a file");
  return createNotice("That text is too long", renderMessage(message), uploadLink);
}
