// The interactive graph, rendered by Cytoscape.js.

import { createButton, h } from "../dom.js";
import { buildEdgeUrl, buildNodeUrl, navigateTo } from "../router.js";
import { getCategoryClass, getRelationLabel } from "../vocabulary.js";
import { LINE_HEIGHT, layOutLabel } from "./label-layout.js";

const CYTOSCAPE_MODULE = "../vendor/cytoscape-3.35.1/cytoscape.esm.min.mjs";
const NARROW_WIDTH_PX = 620;
const ZOOM_FACTOR = 1.3;

/**
 * `computeLayout(isNarrow)` returns `nodes`, as {eventuality, x, y, isPrimary} with x and y in [-1, 1], and `edges`,
 * as {head, relation, tail, weight, isInferred, isPooled}. An inferred edge is dashed and links to no evidence.
 */
export function createGraphCanvas(computeLayout, caption, signal) {
  const canvas = h("div.canvas", { role: "img", "aria-label": "A graph of the edges that are listed on this page" });
  let graph = null;
  let renderedWidth = 0;

  async function renderGraph() {
    const { default: cytoscape } = await import(CYTOSCAPE_MODULE);
    if (signal.aborted || !canvas.clientWidth) return;
    graph?.destroy();
    const isNarrow = canvas.clientWidth < NARROW_WIDTH_PX;
    graph = cytoscape({
      container: canvas,
      elements: buildElements(computeLayout(isNarrow), canvas, isNarrow),
      style: buildStylesheet(getComputedStyle(canvas), isNarrow),
      layout: { name: "preset", fit: false },
      pixelRatio: Math.max(2, devicePixelRatio), // rotated labels blur at a lower ratio
      userZoomingEnabled: false,
      userPanningEnabled: false,
      boxSelectionEnabled: false,
      autounselectify: true,
    });
    addPointerListeners(graph, canvas);
    canvas.dataset.rendered = "";
  }

  function zoomGraph(factor) {
    const renderedPosition = { x: graph.width() / 2, y: graph.height() / 2 };
    graph.userPanningEnabled(true).zoom({ level: graph.zoom() * factor, renderedPosition });
  }

  const observer = new ResizeObserver(() => {
    if (canvas.clientWidth !== renderedWidth) renderGraph();
    renderedWidth = canvas.clientWidth;
  });
  observer.observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", renderGraph, { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    graph?.destroy();
  });

  const controls = h(
    "span.zoom",
    createButton("button.secondary", "+", () => zoomGraph(ZOOM_FACTOR), { "aria-label": "Zoom in" }),
    createButton("button.secondary", "−", () => zoomGraph(1 / ZOOM_FACTOR), { "aria-label": "Zoom out" }),
    createButton("button.secondary", "Reset", renderGraph),
  );
  const figure = h("figure.card.graph-figure", canvas, h("figcaption", h("span", caption), controls));
  // Cytoscape cancels scrolling if a swipe starts on a node or an edge. Until the user zooms, it gets no touch event,
  // and taps reach it as emulated mouse events.
  const interceptTouch = (event) => graph?.userPanningEnabled() || event.stopPropagation();
  for (const type of ["touchstart", "touchmove", "touchend"]) {
    figure.addEventListener(type, interceptTouch, { capture: true, passive: true });
  }
  return figure;
}

/** Return the coordinate in [-1, 1] of node `index` in a centered row of `count` nodes. */
export const computeRowOffset = (index, count) => (2 * index - count + 1) / Math.max(2, count - 1);

const readColor = (pageStyle, name) => pageStyle.getPropertyValue(`--${name}`).trim();

function buildElements({ nodes, edges }, canvas, isNarrow) {
  const [centerX, centerY] = [canvas.clientWidth / 2, canvas.clientHeight / 2];
  const marginX = isNarrow ? 58 : 80;
  const pageStyle = getComputedStyle(canvas);
  const { fontFamily } = pageStyle;
  const buildNode = ({ eventuality, x, y, isPrimary }) => {
    const size = (isNarrow ? 12 : 13) + (isPrimary ? 2 : 0);
    const font = { family: fontFamily, weight: isPrimary ? 600 : 400, size };
    const label = layOutLabel(eventuality.name, font, isNarrow ? 88 : 116);
    return {
      data: { id: eventuality.id, url: buildNodeUrl(eventuality), ...font, ...label },
      position: { x: centerX + x * (centerX - marginX), y: centerY + y * (centerY - 42) },
      classes: isPrimary ? "primary" : "",
    };
  };
  const maxWeight = Math.max(2, ...edges.map((edge) => edge.weight ?? 1));
  const buildEdge = (edge) => ({
    data: {
      source: edge.head.id,
      target: edge.tail.id,
      label: getRelationLabel(edge.relation),
      // Resolved now, since a computed style is empty while its view is in the cache.
      color: readColor(pageStyle, getCategoryClass(edge.relation)) || readColor(pageStyle, "accent"),
      width: 1.2 + (2.8 * (edge.weight ?? 1)) / maxWeight,
      url: edge.isInferred ? null : buildEdgeUrl(edge),
    },
    classes: edge.isInferred ? "inferred" : "",
  });
  return { nodes: nodes.map(buildNode), edges: edges.map(buildEdge) };
}

function addPointerListeners(graph, canvas) {
  graph.on("tap", "[?url]", ({ target }) => navigateTo(target.data("url")));
  graph.on("mouseover mouseout", "[?url]", ({ target, type }) => {
    target.toggleClass("hovered", type === "mouseover");
    canvas.style.cursor = type === "mouseover" ? "pointer" : "";
  });
}

function buildStylesheet(pageStyle, isNarrow) {
  const getColor = (name) => readColor(pageStyle, name);
  const textStyle = { label: "data(label)", "font-family": pageStyle.fontFamily.replaceAll('"', "") };
  const rules = {
    node: {
      ...textStyle,
      shape: "round-rectangle",
      width: "data(width)",
      height: "data(height)",
      padding: isNarrow ? 7 : 9,
      color: getColor("text"),
      "font-size": "data(size)",
      "font-weight": "data(weight)",
      "line-height": LINE_HEIGHT,
      "text-valign": "center",
      "text-wrap": "wrap",
      "background-color": getColor("background"),
      "border-width": 1,
      "border-color": getColor("border-strong"),
    },
    "node.primary": {
      padding: isNarrow ? 9 : 13,
      color: getColor("on-accent"),
      "background-color": getColor("accent"),
      "border-width": 0,
    },
    edge: {
      ...textStyle,
      width: "data(width)",
      color: "data(color)",
      "font-size": isNarrow ? 10 : 11,
      "curve-style": "bezier",
      "control-point-step-size": 36,
      "line-color": "data(color)",
      "target-arrow-color": "data(color)",
      "target-arrow-shape": "triangle",
      "target-distance-from-node": 2,
      "arrow-scale": 0.9,
      "text-rotation": "autorotate",
      "text-events": "yes",
      "text-background-color": getColor("surface"),
      "text-background-opacity": 1,
      "text-background-padding": 2,
    },
    "edge.inferred": { "line-style": "dashed" },
    "node.hovered": { "border-width": 2, "border-color": getColor("accent") },
    "edge.hovered": { width: 4.5, "font-weight": 600, "z-index": 1 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
