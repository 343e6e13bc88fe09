// Keeps the views that the user has left, so that Back shows the same rows, scroll position and focus.

const MAX_CACHED_VIEWS = 10;
const INCOMPLETE_CONTENT_SELECTOR = "[aria-busy], .notice.error, .api-key";

const viewsById = new Map();

/** Store `view`, which is being left. One that is not completely rendered is closed instead. */
export function storeView(view) {
  const isComplete = view.element?.isConnected && !view.element.querySelector(INCOMPLETE_CONTENT_SELECTOR);
  if (!isComplete || view.isStale) return view.api.close();
  viewsById.set(view.id, { ...view, title: document.title, scrollY, focusTarget: document.activeElement });
  if (viewsById.size > MAX_CACHED_VIEWS) evictView(viewsById.keys().next().value);
}

/** Remove and return the view `id` if it has `url`, or else return null. */
export function takeView(id, url) {
  const view = viewsById.get(id);
  if (view?.url !== url) return null;
  viewsById.delete(id);
  return view;
}

export const clearViews = () => [...viewsById.keys()].forEach(evictView);

function evictView(id) {
  viewsById.get(id).api.close();
  viewsById.delete(id);
}
