// The buttons that show a view's URL, JSON responses and Cypher queries.

import { ApiClient, hasApiKey } from "../api.js";
import { createButton, h, sleep } from "../dom.js";
import { createAsyncContent } from "./async-content.js";
import { openDialog } from "./dialog.js";

const MAX_EXPANDED_QUERIES = 3;
const JSON_MEDIA_TYPE = "application/json; charset=utf-8";

export function createInspectorBar(api) {
  const readsGraph = (call) => call.method === "GET" && !/^(jobs\/|documents\/text)/.test(call.url);
  const openJsonDialog = () =>
    openDialog("JSON", renderCalls(api.completedCalls, renderJson, "This view has no response yet."));
  const openCypherDialog = () =>
    openDialog("Cypher", renderCalls(api.completedCalls.filter(readsGraph), renderCypher, "This view ran no query."));
  return h(
    "div.inspector-bar",
    createCopyButton("Copy link", () => location.href),
    createButton("button.secondary", "JSON", openJsonDialog),
    createButton("button.secondary", "Cypher", openCypherDialog),
  );
}

/** Create one collapsible section per call. `renderCall` runs when the section is first expanded. */
function renderCalls(calls, renderCall, emptyMessage) {
  if (!calls.length) return h("p.muted", emptyMessage);
  return calls.map((call, index) => {
    const ontoggle = () => section.children.length === 1 && section.append(renderCall(call));
    const summary = h("summary", `${call.method} /${call.url}`);
    const section = h("details.api-call", { open: index === 0, ontoggle }, summary);
    return section;
  });
}

function renderJson(call) {
  const json = JSON.stringify(call.responseBody, null, 2);
  // A link cannot carry the key's header, and can only GET.
  const isLinkable = call.method === "GET" && !hasApiKey();
  const rawUrl = isLinkable ? call.url : URL.createObjectURL(new Blob([json], { type: JSON_MEDIA_TYPE }));
  const rawLink = createNewTabLink(rawUrl, "Open raw");
  const copyButton = createCopyButton("Copy JSON", () => json);
  return h("div", h("div.actions", rawLink, copyButton), createCodeBlock(json));
}

function renderCypher(call) {
  return createAsyncContent(async () => {
    const { queries, picture, password_command } = await new ApiClient().get("cypher", { call: `/${call.url}` });
    const open = queries.length <= MAX_EXPANDED_QUERIES;
    return [
      password_command &&
        h("p.muted", "Neo4j Browser asks for the password that this prints: ", h("code", password_command)),
      picture && [h("h3", "As a graph"), renderQuery(picture)],
      h("h3", "The queries that ran"),
      queries.map((query) =>
        h("details.query", { open }, h("summary", summarizeQuery(query.text)), renderQuery(query)),
      ),
    ];
  });
}

/** Return the most distinctive line of `text`: its first edge pattern, or else its first clause. */
function summarizeQuery(text) {
  const lines = text.split("\n").filter((line) => !line.trim().startsWith("//"));
  return (
    lines.find((line) => /\[\w+:\w/.test(line)) ??
    lines.find((line) => /MATCH|CALL/.test(line)) ??
    lines[0]
  ).trim();
}

function renderQuery({ text, parameters, runnable, browser }) {
  const parameterLines = Object.entries(parameters).map(([name, value]) => `$${name} = ${JSON.stringify(value)}`);
  return [
    h(
      "div.actions",
      browser && createNewTabLink(browser, "Open in Neo4j Browser"),
      createCopyButton("Copy with values", () => runnable),
    ),
    createCodeBlock([text.trim(), parameterLines.join("\n")].join("\n\n").trim()),
  ];
}

const createCodeBlock = (text) => h("pre", { tabindex: 0 }, text);

const createNewTabLink = (href, label) => h("a.button", { href, target: "_blank", rel: "noreferrer" }, label);

function createCopyButton(label, getText) {
  const button = createButton("button.secondary", label, async () => {
    // The clipboard API exists only in a secure context, which plain HTTP to another host is not.
    if (!navigator.clipboard) return prompt("Copy this:", getText());
    await navigator.clipboard.writeText(getText());
    button.textContent = "Copied";
    await sleep(1500);
    button.textContent = label;
  });
  return button;
}
