// A text input that suggests eventualities of the graph as the user types.

import { ApiClient, MAX_QUERY_LENGTH } from "../api.js";
import { h, sleep } from "../dom.js";
import { formatNumber } from "../format.js";

const DEBOUNCE_MS = 120;
const MAX_SUGGESTIONS = 7;
let instanceCount = 0;

/** Returns {element, getReference, setValue}. The reference is the selected node's text, or else the typed text. */
export function createAutocomplete(attributes, onSelect) {
  const id = `suggestions-${++instanceCount}`;
  const listbox = h("ul", { id, role: "listbox", "aria-label": "Suggestions", hidden: true });
  const input = h("input", {
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-controls": id,
    "aria-expanded": "false",
    autocomplete: "off",
    required: true,
    oninput: fetchSuggestions,
    onkeydown: handleKeyDown,
    onblur: closeSuggestions,
    ...attributes,
  });
  let latestApi = null;
  let suggestions = [];
  let activeIndex = -1;
  let selectedNode = null;

  async function fetchSuggestions() {
    latestApi?.close();
    const api = (latestApi = new ApiClient());
    setActiveIndex(-1);
    await sleep(DEBOUNCE_MS);
    const isSearchable = input.value.trim() && input.value.length <= MAX_QUERY_LENGTH;
    const request = isSearchable && api.get("search", { q: input.value, prefix: true, limit: MAX_SUGGESTIONS });
    // Errors are ignored here: the view reports them once the form is submitted.
    const response = await Promise.resolve(request).catch(() => null);
    if (!api.signal.aborted) showSuggestions(response?.results?.map((result) => result.eventuality) ?? []);
  }

  function showSuggestions(eventualities) {
    suggestions = eventualities;
    listbox.replaceChildren(...suggestions.map(createOption));
    listbox.hidden = !suggestions.length;
    input.ariaExpanded = String(!listbox.hidden);
    setActiveIndex(-1);
  }

  function createOption(eventuality, index) {
    const handlers = { onmousedown: (event) => event.preventDefault(), onclick: () => selectSuggestion(eventuality) };
    const frequency = h("span.muted", `${formatNumber(eventuality.frequency)}×`);
    return h("li", { id: `${id}-${index}`, role: "option", ...handlers }, h("span", eventuality.name), frequency);
  }

  function setActiveIndex(index) {
    activeIndex = index;
    [...listbox.children].forEach((option, optionIndex) => (option.ariaSelected = String(optionIndex === index)));
    input.setAttribute("aria-activedescendant", listbox.children[index]?.id ?? "");
  }

  function handleKeyDown(event) {
    const count = suggestions.length;
    if (event.key === "ArrowDown" && count) setActiveIndex((activeIndex + 1) % count);
    else if (event.key === "ArrowUp" && count) setActiveIndex((activeIndex > 0 ? activeIndex : count) - 1);
    else if (event.key === "Enter" && activeIndex >= 0) selectSuggestion(suggestions[activeIndex]);
    else return ["Enter", "Escape"].includes(event.key) && closeSuggestions();
    event.preventDefault();
  }

  function closeSuggestions() {
    latestApi?.close();
    showSuggestions([]);
  }

  function setValue(eventuality) {
    selectedNode = eventuality;
    input.value = eventuality.name;
  }

  function selectSuggestion(eventuality) {
    setValue(eventuality);
    closeSuggestions();
    onSelect?.(eventuality);
  }

  const getReference = () => (input.value === selectedNode?.name ? selectedNode.text : input.value.trim());
  return { element: h("div.autocomplete", input, listbox), getReference, setValue };
}
