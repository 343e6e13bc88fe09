// The button that deletes a document, after a confirmation.

import { createButton, h } from "../dom.js";
import { formatSourceName } from "../format.js";
import { createAsyncContent } from "./async-content.js";
import { openDialog } from "./dialog.js";

/** `onDeleted()` runs once the graph no longer has the document. */
export function createDeleteButton({ source, id }, api, onDeleted) {
  const name = formatSourceName(id);
  const openConfirmation = () => {
    const deleteDocument = async () => {
      await api.delete("documents", { source, id });
      dispatchEvent(new Event("graphchanged"));
      dialog.remove();
      if (button.isConnected) onDeleted();
    };
    const confirm = () => actions.replaceChildren(createAsyncContent(deleteDocument, { autoRetry: false }));
    const actions = h("div.actions", createButton("button.primary.danger", "Delete document", confirm));
    const warning = `This erases “${name}” of the source “${source}”, and all that was extracted from it.`;
    const dialog = openDialog("Delete this document?", [h("p", warning), actions]);
    dialog.className = "confirmation";
  };
  const button = createButton("button.secondary", "Delete", openConfirmation, { "aria-label": `Delete ${name}` });
  return button;
}
