// A list with a "Show more" button.

import { createButton, h } from "../dom.js";
import { createAsyncContent } from "./async-content.js";

/**
 * `firstPage` and the result of `fetchPage(offset)` have `results` and `next_offset`, as the API's pages do.
 * `createRow(result, index)` renders one result.
 */
export function createPagedList(selector, firstPage, fetchPage, createRow) {
  const list = h(selector);
  const footer = h("div.more");
  const appendPage = ({ results, next_offset }) => {
    const rows = results.map((result, index) => createRow(result, list.children.length + index));
    const loadNextPage = async () => {
      const [firstRow] = appendPage(await fetchPage(next_offset));
      firstRow?.setAttribute("tabindex", -1);
      firstRow?.focus({ preventScroll: true });
    };
    const showMore = () => footer.replaceChildren(createAsyncContent(loadNextPage));
    list.append(...rows);
    footer.replaceChildren(...(next_offset == null ? [] : [createButton("button.link", "Show more", showMore)]));
    return rows;
  };
  appendPage(firstPage);
  return [list, footer];
}

/** Like `createPagedList`, for `items` that are all known. */
export function createSlicedList(selector, items, pageSize, createRow) {
  const getPage = (offset) => ({
    results: items.slice(offset, offset + pageSize),
    next_offset: offset + pageSize < items.length ? offset + pageSize : null,
  });
  return createPagedList(selector, getPage(0), getPage, createRow);
}
