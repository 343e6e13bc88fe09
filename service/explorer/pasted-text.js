// Identifies pasted texts, so that adding one twice counts it once and adding a correction replaces it.

import { splitWords } from "./format.js";

const STORAGE_KEY = "asergraph.last-added";
const MIN_CORRECTION_OVERLAP = 0.6; // the Jaccard index of the distinct words
const ID_WORD_COUNT = 5;
const MAX_ID_PREFIX_LENGTH = 40;

/** Return the {source, id, words} of the text that this tab added last, or null. */
export const getLastAdded = () => JSON.parse(sessionStorage.getItem(STORAGE_KEY));

export function storeLastAdded(source, id, text) {
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ source, id, words: [...new Set(splitWords(text))] }));
}

/** Return true if `text` is probably a version of the text that was added last. */
export function resemblesLastAdded(text) {
  const [words, earlierWords] = [new Set(splitWords(text)), new Set(getLastAdded()?.words)];
  return words.intersection(earlierWords).size >= MIN_CORRECTION_OVERLAP * Math.max(1, words.union(earlierWords).size);
}

/** Return a readable id that depends only on `text`: its first words, and its 32-bit FNV-1a hash. */
export function computeDocumentId(text) {
  const hash = new TextEncoder().encode(text).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
  const prefix = Array.from(splitWords(text).slice(0, ID_WORD_COUNT).join("-")).slice(0, MAX_ID_PREFIX_LENGTH);
  return `${prefix.join("")}-${(hash >>> 0).toString(36)}`;
}
