// Polls a job that adds documents, and reports its outcome.

import { h, sleep } from "../dom.js";
import { formatCount, formatNumber } from "../format.js";
import { createAsyncContent, renderMessage } from "./async-content.js";

const POLL_INTERVAL_MS = 500;
const WORKER_HINT_DELAY_MS = 10_000;
const MAX_LISTED_SKIPS = 5;

/** `renderLinks(job)` returns what follows the outcome of a job that stored documents. */
export function createJobStatus(jobId, api, renderLinks) {
  const element = h("div");
  const fetchJob = () => api.get(`jobs/${encodeURIComponent(jobId)}`);
  const pollJob = async (job, status) => {
    let waitStartTime = Date.now();
    for (;;) {
      if (job.database_down) waitStartTime = Date.now();
      const hasDocuments = job.state === "done" && job.added + job.replaced + job.unchanged > 0;
      const content = h("div", renderJob(job, Date.now() - waitStartTime), hasDocuments && renderLinks(job));
      if (!content.isEqualNode(status.firstChild)) status.replaceChildren(content);
      if (["done", "failed"].includes(job.state)) return dispatchEvent(new Event("graphchanged"));
      await sleep(POLL_INTERVAL_MS);
      job = await fetchJob();
    }
  };
  const startPolling = async () => {
    const status = h("div.job", { role: "status" });
    pollJob(await fetchJob(), status).catch(() => api.signal.aborted || watchJob());
    return status;
  };
  const watchJob = () => element.replaceChildren(createAsyncContent(startPolling));
  watchJob();
  return element;
}

/** List the first of `reasons`, of `totalCount` passages or records that were skipped. */
export function renderSkips(reasons, totalCount) {
  const listedReasons = reasons.slice(0, MAX_LISTED_SKIPS);
  return [
    listedReasons.map((reason) => h("p.muted", `Skipped: ${reason}`)),
    totalCount > listedReasons.length && h("p.muted", `${formatNumber(totalCount)} were skipped in all.`),
  ];
}

function renderJob(job, waitTimeMs) {
  if (job.state === "failed") return [h("h3.failure", "The job failed"), renderMessage(job.error ?? "")];
  if (job.state === "done") return renderOutcome(job);
  if (job.database_down) {
    return [h("h3.failure", "The database is down"), h("p", "The job is saved, and continues when Neo4j is back.")];
  }
  const mayLackWorker = job.state === "queued" && !job.error && waitTimeMs > WORKER_HINT_DELAY_MS;
  return [
    h("h3", job.state === "queued" ? "Queued" : "Running"),
    h("progress", { value: job.progress || null, "aria-label": "Progress" }),
    job.error && renderMessage(job.error),
    mayLackWorker && renderMessage("It is waiting for earlier jobs, or for a worker: `asergraph worker` starts one."),
  ];
}

function renderOutcome({ source, added, replaced, unchanged, skips, skipped }) {
  const [title] = Object.entries({ Added: added, Replaced: replaced, "Already there": unchanged }).find(
    ([, count]) => count,
  ) ?? ["Nothing was added"];
  const changes = Object.entries({ added, replaced, unchanged })
    .filter(([, count]) => count)
    .map(([change, count]) => `${formatCount(count, "document")} ${change}`);
  return [
    h("h3", title),
    changes.length > 0 && h("p", `In the source “${source}”: ${changes.join(", ")}.`),
    renderSkips(
      skips.map(({ id, reason }) => (id ? `${id}: ${reason}` : reason)),
      skipped,
    ),
  ];
}
