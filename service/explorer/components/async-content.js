// Placeholders for content that is being fetched, and error handling for it.

import { ApiError, hasApiKey, storeApiKey } from "../api.js";
import { createButton, createForm, h, sleep } from "../dom.js";

const PLACEHOLDER_DELAY_MS = 400;
const RETRY_INTERVAL_MS = 3000;

const ERROR_TITLES = {
  403: "Not allowed",
  404: "Not found",
  413: "Too large",
  422: "Invalid request",
  503: "The graph is not available",
  504: "The query timed out",
};

/** Return an element that is filled with the result of `renderContent()`, or with its error and a way to retry. */
export function createAsyncContent(renderContent, { autoRetry = true } = {}) {
  const element = h("div", { "aria-busy": "true" }, h("p.placeholder", "Loading…"));
  const loadContent = async () => {
    try {
      element.replaceChildren(h("div", await renderContent()));
      element.querySelector("[autofocus]")?.focus();
    } catch (error) {
      if (error.name === "AbortError") return;
      if (!(error instanceof ApiError)) reportError(error);
      const willRetry = autoRetry && error.isTransient;
      element.replaceChildren(createErrorNotice(error, willRetry ? null : loadContent));
      if (willRetry) sleep(RETRY_INTERVAL_MS).then(() => element.isConnected && loadContent());
    }
    element.removeAttribute("aria-busy");
  };
  element.settled = loadContent();
  return element;
}

/** Like `createAsyncContent`, but waits briefly for the content so that a fast response shows no placeholder. */
export async function preloadContent(renderContent) {
  const element = createAsyncContent(renderContent);
  await Promise.race([element.settled, sleep(PLACEHOLDER_DELAY_MS)]);
  return element;
}

/** Like `createAsyncContent`, for secondary content: it has no placeholder, and is omitted after an API error. */
export function createOptionalContent(renderContent) {
  const element = h("div.optional", { "aria-busy": "true" });
  renderContent()
    .then((content) => element.replaceChildren(...h("div", content).childNodes))
    .catch((error) => error instanceof ApiError || error.name === "AbortError" || reportError(error))
    .finally(() => element.removeAttribute("aria-busy"));
  return element;
}

/** Render `text` as a paragraph, with its backtick-quoted parts as code. */
export function renderMessage(text) {
  const children = text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));
  return h("p", children);
}

export const createNotice = (title, ...content) => h("section.notice", h("h2", title), content);

/** Describe `error`, or ask for the key if it is a 401. Without `onRetry`, the caller retries by itself. */
export function createErrorNotice(error, onRetry) {
  if (error.status === 401) return createApiKeyForm(onRetry);
  const isPermanent = [403, 404, 413, 422].includes(error.status);
  return h(
    "section.notice.error",
    { role: "alert" },
    h("h2", ERROR_TITLES[error.status] ?? error.title ?? "Unexpected error"),
    renderMessage(error.message),
    error.status === 413 && renderMessage("`asergraph ingest` reads files of any size."),
    onRetry ? !isPermanent && createButton("button", "Try again", onRetry) : h("p.muted", "Retrying automatically."),
  );
}

function createApiKeyForm(onRetry) {
  const input = h("input", { type: "password", required: true, autocomplete: "off", "aria-label": "API key" });
  const onSubmit = () => {
    storeApiKey(input.value);
    onRetry();
  };
  setTimeout(() => input.focus());
  return createNotice(
    hasApiKey() ? "That key was refused" : "This needs the API key",
    renderMessage("It is the service's `ASERGRAPH_API_KEY`. It stays in this tab, and is never put in a URL."),
    createForm("form.inline.api-key", onSubmit, input, h("button.primary", "Use key")),
  );
}
