// The view of GET /paths: the causal chains from a topic, as a drawing.

import { createNotice, preloadContent, renderMessage } from "../components/async-content.js";
import { createChainTree } from "../components/chain-tree.js";
import { openDialog } from "../components/dialog.js";
import { createFilterBar } from "../components/filter-bar.js";
import { createChipList, createRelationTag } from "../components/lists.js";
import { explainEmptyResult } from "../components/notices.js";
import { createCausalPassageList, createLegend, renderSupport, ROLES } from "../components/passage.js";
import { createField, createForm, h, setTitle } from "../dom.js";
import { formatCount } from "../format.js";
import { buildFilteredUrl, buildModifiedUrl, navigateTo, updateUrl } from "../router.js";

const HOP_COUNTS = [1, 2, 3, 4, 5];
const DEFAULT_HOP_COUNT = 3;
const PAGE_SIZE = 10;
const MAX_CHAINS = 100;
const CAPTION = "A number counts documents, and opens their sentences. A dashed link is hedged, or matched by meaning.";

export async function renderChainsView({ head, tail, max_hops, limit = PAGE_SIZE, where, open }, api) {
  setTitle(head ? `Chains from ${head}` : "Causal chains");
  const query = { head, tail, max_hops: max_hops ?? DEFAULT_HOP_COUNT, limit: Number(limit), where };
  return [
    h("header.heading", h("h1", "Causal chains"), h("p.metadata", "Follow a cause through its effects, and theirs.")),
    createQueryForm(query),
    createFilterBar(where, api),
    await preloadContent(() => (head ? renderChains(query, open, api) : renderTopCauses(where, api))),
  ];
}

function createQueryForm({ head, tail, max_hops }) {
  const headInput = h("input", { value: head, required: true, autofocus: !head, placeholder: "A cause" });
  const tailInput = h("input", { value: tail, placeholder: "Any effect" });
  const createOption = (value) =>
    h("option", { value, selected: value === Number(max_hops) }, formatCount(value, "link"));
  const hopSelect = h("select", HOP_COUNTS.map(createOption));
  const submitQuery = () => {
    const topics = { head: headInput.value.trim(), tail: tailInput.value.trim() || null };
    navigateTo(buildFilteredUrl("chains", { ...topics, max_hops: hopSelect.value }));
  };
  const fields = [createField("From", headInput), createField("To", tailInput), createField("At most", hopSelect)];
  return createForm("form.card.query-form", submitQuery, fields, h("button.primary", "Draw"));
}

async function renderTopCauses(where, api) {
  const { results, reason } = await api.get("causes", { where });
  if (!results.length) return explainEmptyResult(api, createNotice("No causes", renderMessage(reason ?? "")));
  const buildUrl = ({ name }) => buildFilteredUrl("chains", { head: name });
  const chips = createChipList(
    results.map(({ text }) => ({ name: text })),
    buildUrl,
  );
  return h("section.suggestions", h("h2", "Start from a top cause"), chips);
}

/** `openKey`, if given, is the key of the arrow whose sentences are open. */
async function renderChains(query, openKey, api) {
  const { results, reason, next_offset, truncated } = await api.get("paths", query);
  if (!results.length) {
    return explainEmptyResult(api, [
      createNotice("No chains", renderMessage(reason ?? "")),
      await renderTopCauses(query.where, api),
    ]);
  }
  const selectHop = (hop, key) => {
    updateUrl(figure, { open: key });
    openHopDialog(hop, () => updateUrl(figure, { open: null }));
  };
  const moreUrl = buildModifiedUrl({ limit: Math.min(MAX_CHAINS, 2 * query.limit), open: null });
  const caption = h(
    "figcaption",
    h("span", CAPTION, truncated && " A search limit was reached, so chains may be missing."),
    next_offset != null && query.limit < MAX_CHAINS && h("a.button", { href: moreUrl }, "More chains"),
  );
  const figure = h("figure.card.chain-figure", createChainTree(results, selectHop), caption);
  const [pathIndex, hopIndex] = openKey?.split("-").map(Number) ?? [];
  const openHop = results[pathIndex]?.hops[hopIndex];
  if (openHop) selectHop(openHop, openKey);
  return figure;
}

function openHopDialog(hop, onClose) {
  const content = [
    h("p.edge.large", h("span", hop.cause), createRelationTag("Result"), h("span", hop.effect)),
    h("div.section-header", renderSupport(hop), createLegend([ROLES.cause, ROLES.effect])),
    createCausalPassageList(hop.evidence),
  ];
  openDialog("Sentences", content, onClose);
}
