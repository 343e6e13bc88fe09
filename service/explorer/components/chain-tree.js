// Draws causal chains as a tree of nested lists, so that labels wrap and every arrow can be focused.

import { createButton, h } from "../dom.js";
import { formatCount, formatNumber } from "../format.js";
import { buildFilteredUrl } from "../router.js";

/** `paths` are results of GET /paths. `onSelect(hop, key)` runs for an arrow; `key` is "PATH_INDEX-HOP_INDEX". */
export function createChainTree(paths, onSelect) {
  const renderChildren = ({ children }) => children.size > 0 && h("ul", [...children.values()].map(renderBranch));
  const renderBranch = (node) =>
    h(
      "li",
      node.hop && createArrow(node.hop, () => onSelect(node.hop, node.key)),
      h("a.chain-node", { href: buildFilteredUrl("chains", { head: node.name }) }, node.name),
      renderChildren(node),
    );
  const tree = h("div.chain-tree", renderChildren(mergeCommonPrefixes(paths)));
  tree.style.setProperty("--column-count", 1 + Math.max(...paths.map(({ hops }) => hops.length)));
  return tree;
}

/** Return the root of a trie whose nodes are {name, children}, with the `hop` that leads to each and its `key`. */
function mergeCommonPrefixes(paths) {
  const getChild = (parent, name, link) => {
    if (!parent.children.has(name)) parent.children.set(name, { name, children: new Map(), ...link });
    return parent.children.get(name);
  };
  const root = { children: new Map() };
  paths.forEach(({ hops }, pathIndex) =>
    hops.reduce(
      (parent, hop, hopIndex) => getChild(parent, hop.effect, { hop, key: `${pathIndex}-${hopIndex}` }),
      getChild(root, hops[0].cause),
    ),
  );
  return root;
}

function createArrow({ cause, effect, document_count, hedged, method }, onClick) {
  const title = `Read the sentences: ${cause} leads to ${effect}, in ${formatCount(document_count, "document")}`;
  const button = createButton("button", formatNumber(document_count), onClick, { title, "aria-label": title });
  return h(hedged || method !== "edge" ? "span.arrow.uncertain" : "span.arrow", button);
}
