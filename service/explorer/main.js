// Entry point: renders the view that the URL fragment selects.

import { ApiClient } from "./api.js";
import { createInspectorBar } from "./components/inspector.js";
import { createSearchForm } from "./components/search-form.js";
import { h, setTitle } from "./dom.js";
import { buildFilteredUrl, getCurrentRoute } from "./router.js";
import { clearViews, storeView, takeView } from "./view-cache.js";
import { renderAskView } from "./views/ask.js";
import { renderCausesView } from "./views/causes.js";
import { renderChainsView } from "./views/chains.js";
import { renderDocumentView } from "./views/document.js";
import { renderDocumentsView } from "./views/documents.js";
import { openEvidenceDialog } from "./views/evidence.js";
import { renderExploreView } from "./views/explore.js";
import { renderExtractView } from "./views/extract.js";
import { renderHomeView } from "./views/home.js";
import { renderOverview } from "./views/overview.js";
import { renderRelateView } from "./views/relate.js";
import { renderUploadView } from "./views/upload.js";

const VIEWS = {
  home: { render: renderHomeView },
  ask: { render: renderAskView, requiredParameter: "q" },
  causes: { render: renderCausesView },
  chains: { render: renderChainsView },
  explore: { render: renderExploreView, requiredParameter: "head" },
  relate: { render: renderRelateView },
  documents: { render: renderDocumentsView },
  document: { render: renderDocumentView, requiredParameter: "id" },
  extract: { render: renderExtractView },
  upload: { render: renderUploadView },
  overview: { render: renderOverview },
};

const main = document.querySelector("main");
const quickSearch = document.querySelector("#quick-search");
const loadBanner = document.querySelector("#load-banner");
let currentView = null;
let viewCount = 0;

async function renderRoute() {
  const route = getCurrentRoute();
  const isSameView = route.viewUrl === currentView?.url;
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  if (isSameView) {
    history.replaceState(currentView.id, "");
  } else {
    const cachedView = takeView(history.state, route.viewUrl);
    if (currentView) storeView(currentView);
    await (cachedView ? showView((currentView = cachedView)) : renderView(route));
  }
  if (route.edge && route.viewUrl === currentView.url) {
    openEvidenceDialog(route.edge, () => (isSameView ? history.back() : location.replace(route.viewUrl)));
  }
}

function selectViewName({ view, parameters }) {
  if (!Object.hasOwn(VIEWS, view)) return "home";
  const { requiredParameter } = VIEWS[view];
  return !requiredParameter || parameters[requiredParameter]?.trim() ? view : "home";
}

async function renderView(route) {
  const [name, api] = [selectViewName(route), new ApiClient()];
  const view = (currentView = { id: ++viewCount, name, api, url: route.viewUrl });
  history.replaceState(view.id, "");
  setTitle(null);
  loadBanner.hidden = true;
  const content = await VIEWS[name].render(route.parameters, api);
  if (view !== currentView) return;
  view.element = h(`div.view.${name}`, content, createInspectorBar(api));
  view.focusTarget = view.element.querySelector("[autofocus]") ?? (view.id > 1 ? main : null);
  showView(view);
}

/** Display `view`. Only one from the cache has a `title` and a `scrollY`. */
function showView({ name, element, focusTarget, title, scrollY }) {
  main.replaceChildren(element);
  updateHeader(name);
  scrollTo(0, scrollY ?? 0);
  focusTarget?.focus({ preventScroll: Boolean(title) || focusTarget === main });
  if (!title) return;
  document.title = title;
  loadBanner.hidden = true;
}

function updateHeader(viewName) {
  quickSearch.replaceChildren(viewName === "home" ? "" : createSearchForm({ value: getCurrentRoute().parameters.q }));
  for (const link of document.querySelectorAll("nav [data-views]")) {
    const names = link.dataset.views.split(" ");
    link.ariaCurrent = names.includes(viewName) ? "page" : null;
    if (names[0] !== "overview") link.hash = buildFilteredUrl(names[0] === "home" ? "" : names[0]);
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", renderRoute);
addEventListener("refresh", () => {
  currentView.api.close();
  renderView(getCurrentRoute());
});
addEventListener("urlreplaced", () => (currentView.url = getCurrentRoute().viewUrl));
addEventListener("graphchanged", () => {
  clearViews();
  currentView.isStale = true;
});
addEventListener("graphloading", () => {
  loadBanner.hidden = false;
  currentView.isStale = true;
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  const input = document.querySelector("[role=search] input");
  input?.focus();
  input?.select();
});
renderRoute();
