// DOM construction. Strings always become text nodes, so no text is parsed as HTML.

/** Hyperscript: h("a.chip", {href, onclick}, "text", [children]). Null and false values are omitted. */
export function h(selector, ...args) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return populateElement(element, args);
}

export function createSvgElement(tag, ...args) {
  return populateElement(document.createElementNS("http://www.w3.org/2000/svg", tag), args);
}

function populateElement(element, args) {
  const attributes = args[0]?.constructor === Object ? args.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of args.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

export function createForm(selector, onSubmit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return h(selector, { onsubmit }, children);
}

export function createButton(selector, label, onclick, attributes = {}) {
  return h(selector, { type: "button", onclick, ...attributes }, label);
}

export const createField = (label, control) => h("label", h("span", label), control);

/**
 * Wrap each of `marks`, a {span, ...attributes} whose span may be null, in a <mark>. Of overlapping spans the first is
 * kept. Spans count code points, whereas JavaScript indexes UTF-16 units.
 */
export function highlightSpans(text, marks) {
  const characters = Array.from(text);
  const children = [];
  let position = 0;
  for (const { span, ...attributes } of marks.filter(({ span }) => span).toSorted((a, b) => a.span[0] - b.span[0])) {
    const [start, end] = span;
    if (start < position) continue;
    children.push(characters.slice(position, start).join(""));
    children.push(h("mark", attributes, characters.slice(start, end).join("")));
    position = end;
  }
  return [children, characters.slice(position).join("")];
}

export function setTitle(title) {
  document.title = title ? `${title} · asergraph` : "asergraph";
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
