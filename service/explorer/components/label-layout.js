// Wraps and measures node labels, because Cytoscape does not size a node to its label.

export const LINE_HEIGHT = 1.2;
const MAX_LABEL_LINES = 3;

const context = document.createElement("canvas").getContext("2d");
const measureWidth = (text) => context.measureText(text).width;

/** Wrap `text` to `maxWidth` pixels. Returns the label, with newlines, and its width and height. */
export function layOutLabel(text, { weight, size, family }, maxWidth) {
  context.font = `${weight} ${size}px ${family}`;
  const lines = [];
  for (const word of text.split(/\s+/)) {
    const extendedLine = `${lines.at(-1)} ${word}`;
    const fitsLine = lines.length > 0 && measureWidth(extendedLine) <= maxWidth;
    if (fitsLine || lines.length === MAX_LABEL_LINES) lines[lines.length - 1] = extendedLine;
    else lines.push(word);
  }
  const truncatedLines = lines.map((line) => truncateLine(line, maxWidth));
  return {
    label: truncatedLines.join("\n"),
    width: Math.max(...truncatedLines.map(measureWidth)),
    height: lines.length * size * LINE_HEIGHT,
  };
}

function truncateLine(line, maxWidth) {
  if (measureWidth(line) <= maxWidth) return line;
  let prefix = "";
  for (const character of line) {
    if (measureWidth(`${prefix}${character}…`) > maxWidth) break;
    prefix += character;
  }
  return `${prefix}…`;
}
