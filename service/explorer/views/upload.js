// The view that uploads files to POST /documents/file. Each file becomes a source with its name.

import { createAsyncContent, createNotice, renderMessage } from "../components/async-content.js";
import { createJobStatus, renderSkips } from "../components/job-status.js";
import { createButton, createField, createForm, h, setTitle } from "../dom.js";
import { buildViewUrl, getCurrentRoute, updateUrl } from "../router.js";

const MAX_FILE_MEBIBYTES = 32;
const FORMAT_SUMMARY =
  "Text, Markdown, HTML, PDF, Word, EPUB, subtitles, e-mail, CSV, JSON, Excel, Parquet, CoNLL-U or ZIP. " +
  `Up to ${MAX_FILE_MEBIBYTES} MiB each.`;

// The label and the placeholder of each query parameter.
const OPTION_FIELDS = {
  text_field: ["Text field", "text"],
  id_field: ["Id field", "id"],
  encoding: ["Encoding", "utf-8"],
  format: ["Format", "by suffix"],
};

/** `jobs` has the comma-separated ids of the jobs that were submitted before the page was reloaded. */
export function renderUploadView({ jobs }, api) {
  setTitle("Upload files");
  const fileInput = h("input", { type: "file", multiple: true, required: true, "aria-label": "Files" });
  const optionFields = Object.entries(OPTION_FIELDS).map(([name, [label, placeholder]]) =>
    createField(label, h("input", { name, placeholder })),
  );
  const createEarlierItem = (jobId) => h("li.card", createJobStatus(jobId, api, renderSourceLinks));
  const uploadList = h("ol.stack.uploads", jobs?.split(",").map(createEarlierItem));
  const recordJob = (jobId) =>
    updateUrl(form, { jobs: [jobId, getCurrentRoute().parameters.jobs].filter(Boolean).join(",") });
  const uploadFiles = async () => {
    const options = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value.trim() || null]));
    for (const file of [...fileInput.files]) {
      const content = createAsyncContent(() => checkAndUpload(file, options, api, recordJob), { autoRetry: false });
      uploadList.prepend(h("li.card", h("h2", file.name), content));
      await content.settled; // one at a time, so that the service's queue of expensive requests cannot fill up
    }
  };
  const form = createForm(
    "form.card.text-form",
    uploadFiles,
    h("div.drop-zone", h("p", "Drop files here, or choose them"), fileInput, h("p.muted", FORMAT_SUMMARY)),
    h("details", h("summary", "Options for tables, records and encodings"), h("div.options", optionFields)),
    h("div.actions", h("button.primary", "Upload")),
  );
  const pasteLink = h("a", { href: buildViewUrl("extract") }, "Paste text instead");
  const subtitle = h(
    "p.metadata",
    h("span", "Each file becomes a source, and a record's other fields its metadata."),
    pasteLink,
  );
  return [h("header.heading", h("h1", "Upload files"), subtitle), form, uploadList];
}

async function checkAndUpload(file, options, api, onQueued) {
  if (file.size > MAX_FILE_MEBIBYTES * 2 ** 20) {
    const message = `It is over ${MAX_FILE_MEBIBYTES} MiB. \`asergraph ingest\` reads files of any size.`;
    return createNotice("This file is too large to upload", renderMessage(message));
  }
  const name = file.name.trim();
  const uploadFile = async () => {
    const job = await api.upload("documents/file", { name, ...options }, file);
    onQueued(job.id);
    return [createJobStatus(job.id, api, renderSourceLinks), renderSkips(job.file_skips, job.file_skipped)];
  };
  const { results } = await api.get("documents", { source: name, limit: 1 });
  if (!results.length) return uploadFile();
  const confirm = () => notice.replaceWith(createAsyncContent(uploadFile, { autoRetry: false }));
  const notice = createNotice(
    "A source has this name",
    h("p", "Its documents with the same ids will be replaced. To keep both, rename the file."),
    createButton("button.primary", "Replace", confirm),
  );
  return notice;
}

function renderSourceLinks({ source }) {
  const createLink = (view, label) => h("a", { href: buildViewUrl(view, { where: `source=${source}` }) }, label);
  return h("p.links", createLink("documents", "Its documents"), createLink("causes", "Its causes and effects"));
}
