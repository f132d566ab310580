// The rows of a list that are marked, so that one action takes them all.

import { perform } from "./actions.js";
import { keyButton, takesWords } from "./choices.js";
import { el, fill } from "./dom.js";

/** @typedef {{id: string, choices?: Choice[]}} Markable */

/** @type {Set<string>} */
const marked = new Set();

addEventListener("hashchange", () => marked.clear());

/**
 * One button for each choice that all the rows have.
 * @param {Markable[]} rows
 */
function buttonsFor(rows) {
  return (rows[0]?.choices ?? []).map(({ key, label, act }) => {
    const actions = rows.flatMap(({ choices = [] }) =>
      choices.filter((each) => each.key === key && each.act.what === act.what).map((each) => each.act),
    );
    const pressed = () => perform(actions, { row: rows[0]?.id, succeeded: () => marked.clear() });
    return actions.length === rows.length && !takesWords(act) && keyButton(key, label, pressed);
  });
}

/**
 * A box for each row that has choices, and the bar that acts on those that are ticked.
 * @param {Markable[]} rows
 */
export function marksFor(rows) {
  const bar = el("div", "bulk");
  let lastTicked = 0;
  const show = () => {
    const chosen = rows.filter(({ id }) => marked.has(id));
    for (const [n, box] of boxes.entries()) if (box) box.checked = marked.has(rows[n]?.id ?? "");
    const clear = () => {
      marked.clear();
      show();
    };
    fill(
      bar,
      chosen.length > 0 && [
        el("strong", "", `${chosen.length} selected`),
        buttonsFor(chosen),
        el("button", { type: "button", "data-key": "Escape", onclick: clear }, "Clear"),
      ],
    );
  };
  const boxes = rows.map(({ choices = [] }, n) => {
    const onclick = (/** @type {Event} */ event) => {
      const from = event instanceof MouseEvent && event.shiftKey ? lastTicked : n;
      for (const row of rows.slice(Math.min(from, n), Math.max(from, n) + 1))
        if (box.checked && row.choices?.length) marked.add(row.id);
        else marked.delete(row.id);
      lastTicked = n;
      show();
    };
    const box = el("input", { type: "checkbox", "aria-label": "Select", tabindex: -1, onclick });
    return choices.length > 0 ? box : null;
  });
  for (const id of marked) if (!rows.some((row) => row.id === id)) marked.delete(id);
  show();
  return { boxes, bar };
}
