// Formatting of numbers and names.

export const formatNumber = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;

export function formatCount(count, singular, plural = `${singular}s`) {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

export function formatPercent(fraction) {
  if (fraction > 0 && fraction < 0.005) return "<1%";
  return fraction > 0.995 && fraction < 1 - 1e-9 ? ">99%" : `${Math.round(fraction * 100)}%`;
}

export const formatProbability = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

/** Shorten a source or a document id that is an absolute path to its file name. */
export const formatSourceName = (name) => name.replace(/^\/.*\//, "");

export const splitWords = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
