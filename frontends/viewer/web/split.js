// A list beside the detail of its chosen row. A narrow window shows one of them at a time.

import { el, filler } from "./dom.js";
import { amend, linkWith, route } from "./route.js";

const narrow = matchMedia("(max-width: 900px)");

/** @typedef {{id: string, content: Child, group?: string, query?: Query}} Entry */

/** So that the next row is chosen when the chosen one has been settled. */
let last = { id: "", position: 0 };

addEventListener("hashchange", () => {
  last = { id: "", position: 0 };
});

/** Keeps the row that is chosen by default from giving way to a newer one when the view is read again. */
export function holdChoice() {
  if (last.id && !narrow.matches && document.querySelector(".split")) amend({ id: last.id });
}

/**
 * @param {string} label
 * @param {Entry[]} entries
 * @param {(id: string) => Promise<Child> | Child} detailOf
 * @param {Child} [footer]
 */
export async function split(label, entries, detailOf, footer) {
  const pane = el("section", { class: "detail", "data-keys": true, "data-scroll": "detail", "aria-label": "Detail" });
  const show = filler(pane);

  /** @param {string} id */
  const choose = (id) => {
    const position = entries.findIndex((entry) => entry.id === id);
    last = { id: position < 0 ? "" : id, position };
    for (const [n, row] of rows.entries()) row.ariaCurrent = n === position ? "true" : null;
    pane.scrollTop = 0;
    const back = el("a", { class: "back", href: linkWith({ id: "" }) }, `← ${label}`);
    return show(async () => [back, await detailOf(id)]);
  };

  const rows = entries.map(({ id, content, query }) => {
    const onclick = (/** @type {Event} */ event) => {
      if (narrow.matches || (event instanceof MouseEvent && (event.ctrlKey || event.metaKey))) return;
      event.preventDefault();
      amend({ ...query, id });
      choose(id);
    };
    return el("a", { class: "row", href: linkWith({ ...query, id }), "data-row": "chooses", onclick }, content);
  });
  const groupAbove = (/** @type {number} */ n) =>
    entries[n]?.group !== entries[n - 1]?.group && el("h2", "group", entries[n]?.group);
  const list = el(
    "nav",
    { class: "list", "aria-label": label, "data-scroll": "list" },
    rows.map((row, n) => [groupAbove(n), row]),
    footer,
  );

  let wanted = route().query.id;
  if (wanted === last.id && !entries.some((entry) => entry.id === wanted)) {
    wanted = entries[Math.min(last.position, entries.length - 1)]?.id;
    amend({ id: wanted ?? "" });
  }
  const first = wanted ?? entries[0]?.id;
  if (first) await choose(first);
  return el("div", wanted ? "split open" : "split", list, pane);
}
