// Modal dialogs.

import { createButton, h } from "../dom.js";

/** Open a modal dialog. Escape, the Close button or a click on the backdrop closes it and calls `onClose`. */
export function openDialog(title, content, onClose) {
  const previousFocus = document.activeElement;
  const closeDialog = () => dialog.close();
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      onclick: (event) => event.target === dialog && closeDialog(),
      onclose: () => {
        dialog.remove();
        previousFocus?.focus({ preventScroll: true });
        onClose?.();
      },
    },
    h("div.dialog-body", h("header", h("h2", title), createButton("button.secondary", "Close", closeDialog)), content),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
