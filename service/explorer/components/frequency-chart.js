// A log-log plot of how many eventualities have each frequency.

import { createSvgElement } from "../dom.js";
import { formatCount } from "../format.js";

const [WIDTH, HEIGHT] = [440, 270];
const [LEFT, RIGHT, TOP, BOTTOM] = [56, WIDTH - 16, 12, HEIGHT - 44];

const formatTick = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** `histogram` is a list of [frequency, count] pairs. */
export function createFrequencyChart(histogram) {
  const points = histogram.filter(([frequency, count]) => frequency > 0 && count > 0).sort(([a], [b]) => a - b);
  const frequencies = points.map(([frequency]) => frequency);
  const counts = points.map(([, count]) => count);
  const x = createLogScale(frequencies, LEFT, RIGHT);
  const y = createLogScale(counts, BOTTOM, TOP);
  const createLabel = (text, attributes) => createSvgElement("text", { "text-anchor": "middle", ...attributes }, text);
  const createMarker = ([frequency, count]) => {
    const title = `${formatCount(count, "eventuality", "eventualities")}, said ${formatCount(frequency, "time")}`;
    const attributes = { cx: x.toPixel(frequency), cy: y.toPixel(count), r: 3.5 };
    return createSvgElement("circle", attributes, createSvgElement("title", title));
  };
  const coordinates = points.map(([frequency, count]) => [x.toPixel(frequency), y.toPixel(count)]);
  const viewBox = `0 0 ${WIDTH} ${HEIGHT}`;
  return createSvgElement(
    "svg",
    { class: "frequency-chart", viewBox, role: "img", "aria-label": "Eventualities by frequency" },
    x.ticks.map((tick) => [
      createSvgElement("line", { x1: x.toPixel(tick), x2: x.toPixel(tick), y1: TOP, y2: BOTTOM }),
      createLabel(formatTick(tick), { x: x.toPixel(tick), y: BOTTOM + 18 }),
    ]),
    y.ticks.map((tick) => [
      createSvgElement("line", { x1: LEFT, x2: RIGHT, y1: y.toPixel(tick), y2: y.toPixel(tick) }),
      createLabel(formatTick(tick), { x: LEFT - 9, y: y.toPixel(tick) + 4, "text-anchor": "end" }),
    ]),
    createLabel("frequency", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 5 }),
    createLabel("eventualities", { transform: `translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)` }),
    createSvgElement("polyline", { points: coordinates.join(" ") }),
    points.map(createMarker),
  );
}

function createLogScale(values, startPixel, endPixel) {
  const minExponent = Math.floor(Math.log10(values.reduce((a, b) => Math.min(a, b), 1)));
  const maxExponent = Math.ceil(Math.log10(values.reduce((a, b) => Math.max(a, b), 10)));
  const pixelsPerDecade = (endPixel - startPixel) / (maxExponent - minExponent);
  return {
    toPixel: (value) => startPixel + pixelsPerDecade * (Math.log10(value) - minExponent),
    ticks: Array.from({ length: maxExponent - minExponent + 1 }, (_, index) => 10 ** (minExponent + index)),
  };
}
