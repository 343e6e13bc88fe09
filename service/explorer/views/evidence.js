// The dialog that lists the sentences behind an edge.

import { ApiClient } from "../api.js";
import { createAsyncContent, createNotice } from "../components/async-content.js";
import { openDialog } from "../components/dialog.js";
import { createInspectorBar } from "../components/inspector.js";
import { createNodeLink, createRelationTag } from "../components/lists.js";
import { createPagedList } from "../components/paged-list.js";
import { createLegend, renderPassage, ROLES } from "../components/passage.js";
import { h } from "../dom.js";
import { formatCount, formatPercent } from "../format.js";
import { describeOrigin, getRelationLabel } from "../vocabulary.js";

const MAX_RELATION_TYPES = 100;

// The roles of the head and of the tail.
const ROLES_BY_RELATION = {
  Result: [ROLES.cause, ROLES.effect],
  Reason: [ROLES.effect, ROLES.cause],
  Condition: [ROLES.effect, ROLES.condition],
  Precedence: [ROLES.earlier, ROLES.later],
  Succession: [ROLES.later, ROLES.earlier],
};

/** `edge` has the parameters of GET /evidence. */
export function openEvidenceDialog(edge, onClose) {
  const api = new ApiClient();
  openDialog("Sentences", [createAsyncContent(() => renderEvidence(edge, api)), createInspectorBar(api)], onClose);
}

async function renderEvidence(edge, api) {
  const fetchPage = (offset) => api.get("evidence", { ...edge, offset });
  const firstPage = await fetchPage();
  const { head, relation, tail, total } = firstPage;
  if (!total && !(await hasEdge(edge, api))) {
    const message = `Nothing in the graph says that “${head.name}” ${getRelationLabel(relation)} “${tail.name}”.`;
    return createNotice("There is no such edge", h("p", message));
  }
  const roles = ROLES_BY_RELATION[relation] ?? [];
  const summary = total ? formatCount(total, "passage") : "This edge was imported without sentences.";
  return [
    h("p.edge.large", createNodeLink(head), createRelationTag(relation), createNodeLink(tail)),
    h("div.section-header", h("p.muted", summary), createLegend(roles)),
    createPagedList("ol.passages", firstPage, fetchPage, (citation) => renderCitation(citation, roles)),
  ];
}

async function hasEdge({ relation, ...parameters }, api) {
  const { results } = await api.get("relations", { ...parameters, co_occurrence: true, limit: MAX_RELATION_TYPES });
  return results.some(({ relations }) => relations[0] === relation);
}

function renderCitation(citation, [headRole, tailRole]) {
  const { sentence, origin, confidence, hedged } = citation;
  const marks = [
    { span: citation.connective_span, class: "connective" },
    { span: headRole && citation.head_span, ...headRole },
    { span: tailRole && citation.tail_span, ...tailRole },
  ];
  const notes = [
    describeOrigin(origin),
    confidence < 1 && `confidence ${formatPercent(confidence)}`,
    hedged && "hedged",
  ];
  return renderPassage({ ...citation, text: sentence }, marks, notes);
}
