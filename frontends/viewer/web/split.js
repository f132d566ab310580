// A list beside the detail of its chosen row. A narrow window shows one of them at a time.

import { el, filler } from "./dom.js";
import { marksFor } from "./marks.js";
import { amend, linkWith, noRow, route } from "./route.js";

const narrow = matchMedia("(max-width: 900px)");

/** @typedef {{id: string, content: Child, group?: string, choices?: Choice[]}} Entry */

/**
 * While a view is drawn again: the rows that may be chosen, starting with the one that is.
 * @type {string[] | undefined}
 */
let held;

addEventListener("hashchange", () => {
  held = undefined;
});

/**
 * Keeps the chosen row through a redraw. If that has gone, only a neighbour that the person has
 * seen takes its place, and only with `movesOn`. Else the next key would hit an unrelated record.
 * @param {boolean} movesOn
 * @param {() => Promise<unknown>} redraw
 */
export async function keepingChoice(movesOn, redraw) {
  const rows = [...document.querySelectorAll(".list .row")];
  const ids = rows.map((row) => row.getAttribute("data-id") ?? "");
  const at = rows.findIndex((row) => row.ariaCurrent);
  const byNearness = at < 0 ? [] : [...ids.slice(at), ...ids.slice(0, at).reverse()];
  if (at >= 0 && !narrow.matches) amend({ id: ids[at] ?? "" });
  held = rows.length > 0 ? byNearness.slice(0, movesOn ? undefined : 1) : undefined;
  await redraw();
  held = undefined;
}

/** @param {Entry[]} entries */
function wantedAmong(entries) {
  const { id } = route().query;
  if (!id || id !== held?.[0]) return id;
  const next = held.find((each) => entries.some((entry) => entry.id === each));
  if (next !== id) amend({ ...noRow, id: next ?? "" });
  return next;
}

/**
 * @param {string} label
 * @param {Entry[]} entries
 * @param {(id: string) => Promise<Child> | Child} detailOf
 * @param {Child} [footer]
 * @param {boolean} [choosesFirst] Unless the address names a row.
 */
export async function split(label, entries, detailOf, footer, choosesFirst = true) {
  const pane = el("section", { class: "detail", "data-keys": true, "data-scroll": "detail", "aria-label": "Detail" });
  const show = filler(pane);

  /** @param {string} id */
  const choose = async (id) => {
    for (const [n, row] of rows.entries()) row.ariaCurrent = entries[n]?.id === id ? "true" : null;
    const back = el("a", { class: "back", href: linkWith(noRow) }, `← ${label}`);
    pane.scrollTop = 0;
    await show(async () => [back, await detailOf(id)]);
  };

  const rows = entries.map(({ id, content }) => {
    const own = { ...noRow, id };
    const onclick = (/** @type {Event} */ event) => {
      if (narrow.matches || (event instanceof MouseEvent && (event.ctrlKey || event.metaKey))) return;
      event.preventDefault();
      amend(own);
      choose(id);
    };
    return el("a", { class: "row", href: linkWith(own), "data-row": "chooses", "data-id": id, onclick }, content);
  });
  const groupAbove = (/** @type {number} */ n) =>
    entries[n]?.group !== entries[n - 1]?.group && el("h2", "group", entries[n]?.group);
  const { boxes, bar } = marksFor(entries);
  const list = el(
    "nav",
    { class: boxes.some(Boolean) ? "list markable" : "list", "aria-label": label, "data-scroll": "list" },
    rows.map((row, n) => [groupAbove(n), el("div", "entry", boxes[n], row)]),
    footer,
    bar,
  );

  const wanted = wantedAmong(entries);
  const first = wanted ?? (choosesFirst && !held ? entries[0]?.id : undefined);
  if (first) await choose(first);
  // A row of the list that this one replaces may have been chosen in the meantime.
  const latest = route().query.id;
  if (latest && latest !== first) await choose(latest);
  return el("div", wanted ? "split open" : "split", list, pane);
}
