// The active `where` conditions of a view, and a panel that adds one.

import { createButton, createField, createForm, h } from "../dom.js";
import { formatNumber, formatSourceName } from "../format.js";
import { buildModifiedUrl, navigateTo } from "../router.js";
import { createAsyncContent } from "./async-content.js";

const MAX_FACETS = 8;
const MAX_FACET_VALUES = 15;
const MAX_DISTINCT_VALUES = 8;
const OPERATOR_LABELS = { "=": "is", ">=": "is at least", "<=": "is at most" };

/** `content`, such as a legend, is shown at the end of the bar. */
export function createFilterBar(where, api, content) {
  const panel = h("div.card.filter-panel", { hidden: true });
  const togglePanel = () => {
    panel.hidden = !panel.hidden;
    button.ariaExpanded = String(!panel.hidden);
    if (!panel.firstChild) panel.append(createAsyncContent(() => renderPanel(where, api)));
  };
  const button = createButton("button.secondary", "Filter", togglePanel, { "aria-expanded": "false" });
  const createChip = (condition) => {
    const href = buildFilterUrl(where.filter((other) => other !== condition));
    return h("a.condition", { href, "aria-label": `Remove the filter ${condition}` }, condition);
  };
  const status = where.length ? where.map(createChip) : h("span.muted", "All documents");
  return h("div.filters", h("div.filter-bar", button, status, content), panel);
}

const buildFilterUrl = (where) => buildModifiedUrl({ where: [...new Set(where)], open: null });

async function renderPanel(where, api) {
  const { results, sampled } = await api.get("documents/fields", { where });
  // A sample misses the sources that have a few long documents, such as books.
  const sourceField = sampled && !where.length ? buildSourceField(await api.get("stats")) : null;
  const fields = results.map((field) => (field.name === sourceField?.name ? sourceField : field));
  const buildUrl = (condition) => buildFilterUrl([...where, condition]);
  // A field whose values are all distinct, such as a timestamp, is better served by the form.
  const facets = fields.filter(
    (field) => field.value_count <= MAX_DISTINCT_VALUES || field.values[0].document_count > 1,
  );
  return [
    h(
      "dl.facets",
      facets.slice(0, MAX_FACETS).map((field) => renderFacet(field, buildUrl)),
    ),
    sampled && h("p.muted", "The counts are of a sample of the documents, except those of unfiltered sources."),
    createConditionForm(fields, (condition) => navigateTo(buildUrl(condition))),
  ];
}

function buildSourceField({ sources, source_count }) {
  const values = sources.map(({ name, documents }) => ({ value: name, document_count: documents }));
  return { name: "source", values, value_count: source_count };
}

function renderFacet({ name, values, value_count }, buildUrl) {
  const createItem = ({ value, document_count }) => {
    const label = [
      name === "source" ? formatSourceName(value) : String(value),
      h("small", formatNumber(document_count)),
    ];
    return h("li", h("a", { href: buildUrl(`${name}=${value}`) }, label));
  };
  const unlistedCount = value_count - MAX_FACET_VALUES;
  const remainder = unlistedCount > 0 && h("li.muted", `and ${formatNumber(unlistedCount)} more`);
  return [h("dt", name), h("dd", h("ul.chips", values.slice(0, MAX_FACET_VALUES).map(createItem), remainder))];
}

function createConditionForm(fields, onAdd) {
  const createOptions = (values) => values.map((value) => h("option", { value: String(value) }));
  const valueList = h("datalist", { id: "filter-values" });
  const suggestValues = () => {
    const values = fields.find(({ name }) => name === nameInput.value)?.values ?? [];
    valueList.replaceChildren(...createOptions(values.map(({ value }) => value)));
  };
  const nameInput = h("input", { list: "filter-fields", required: true, oninput: suggestValues });
  const operatorSelect = h(
    "select",
    Object.entries(OPERATOR_LABELS).map(([value, label]) => h("option", { value }, label)),
  );
  const valueInput = h("input", { list: "filter-values", required: true });
  return createForm(
    "form.condition-form",
    () => onAdd(nameInput.value.trim() + operatorSelect.value + valueInput.value.trim()),
    createField("Field", nameInput),
    createField("Comparison", operatorSelect),
    createField("Value", valueInput),
    h("button", "Add filter"),
    h("datalist", { id: "filter-fields" }, createOptions(fields.map(({ name }) => name))),
    valueList,
  );
}
