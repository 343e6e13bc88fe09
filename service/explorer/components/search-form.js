// The main search box. Submitted text is asked, and a suggestion opens its node.

import { createForm, h } from "../dom.js";
import { buildAskUrl, buildNodeUrl, navigateTo } from "../router.js";
import { createAutocomplete } from "./autocomplete.js";

const LABEL = "Question, topic or statement";

export function createSearchForm(attributes) {
  const openNode = (eventuality) => navigateTo(buildNodeUrl(eventuality));
  const field = createAutocomplete({ "aria-label": LABEL, placeholder: LABEL, ...attributes }, openNode);
  const submitText = () => navigateTo(buildAskUrl(field.getReference()));
  const form = createForm("form.inline", submitText, field.element, h("button.primary", "Ask"));
  form.role = "search";
  return form;
}
