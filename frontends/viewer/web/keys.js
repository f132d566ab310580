// The keyboard. An action's key presses the button that shows it.

import { showDialog, undo } from "./actions.js";
import { el, fixed } from "./dom.js";
import { link } from "./route.js";
import { views } from "./views.js";

const explained = [
  ["j k", "Next or previous row"],
  ["/", "Search"],
  ["e c v", "Edit, confirm or verify a fact"],
  ["p P d", "Promote it to all projects, make it a principle, demote it"],
  ["x", "Forget a fact, or drop what waits in the inbox"],
  ["a i", "Accept what waits, or ignore a lint finding"],
  ["1 2 w", "Keep the first, the second or this side of a conflict"],
  ["r b n o", "Resolve, block, abandon or reopen a task"],
  ["D z", "Dream now, or take a dream back"],
  ["u", "Undo the last action"],
];

export function showKeys() {
  const jumps = Object.values(views).flatMap(({ key, title }) => (key ? [[`g ${key}`, `Go to ${title}`]] : []));
  const list = (/** @type {string[][]} */ rows) =>
    el(
      "dl",
      "keys",
      rows.map(([keys = "", meaning]) => [
        el(
          "dt",
          "",
          keys.split(" ").map((key) => el("kbd", "", key)),
        ),
        el("dd", "", meaning),
      ]),
    );
  const close = el("button", { type: "button", onclick: () => dialog.close() }, "Close");
  const dialog = showDialog("Keys", el("div", "columns", list(explained), list(jumps)), el("div", "choices", close));
}

/** @param {number} step */
function move(step) {
  const choosing = [...document.querySelectorAll("main [data-row=chooses]")];
  const rows = choosing.length > 0 ? choosing : [...document.querySelectorAll("main [data-row]")];
  const at = rows.findIndex((row) => (choosing.length > 0 ? row.ariaCurrent : row.contains(document.activeElement)));
  const next = rows[Math.max(at + step, 0)];
  if (!(next instanceof HTMLElement)) return;
  next.focus();
  if (choosing.length > 0) next.click();
}

/** @param {string} key */
function press(key) {
  const areas = [document.activeElement?.closest("[data-row]"), ...document.querySelectorAll("main [data-keys]")];
  const buttons = areas.flatMap((area) => [...(area?.querySelectorAll("button") ?? [])]);
  // A pane that is loading still shows the buttons of the row before.
  const isLive = (/** @type {HTMLElement} */ button) => button.offsetParent && !button.closest("[aria-busy]");
  buttons.find((button) => button.dataset.key === key && isLive(button))?.click();
}

function search() {
  const box = document.querySelector("main input.search");
  if (box instanceof HTMLInputElement) box.focus();
  else location.hash = link("facts", { focus: 1 });
}

/** @type {Record<string, () => unknown>} */
const commands = {
  j: () => move(1),
  k: () => move(-1),
  "/": search,
  "?": showKeys,
  // While the facts are on their way after a "/", a letter is meant for the search.
  u: () => fixed("view").ariaBusy || undo(),
};

export function isTyping() {
  return (
    document.querySelector("dialog[open]") !== null ||
    document.activeElement?.matches("input:not([type=checkbox]), textarea, select") === true
  );
}

export function listenForKeys() {
  let afterG = false;
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (target instanceof HTMLInputElement && target.type === "search" && ["Enter", "ArrowDown"].includes(key))
      target.blur();
    if (key === "Escape" && target instanceof HTMLElement && target.matches("input, select")) target.blur();
    if (isTyping() || event.ctrlKey || event.metaKey || event.altKey || key.length > 1) return;
    if (key === " " || (event.repeat && !"jk".includes(key))) return;
    event.preventDefault();
    const jump = Object.entries(views).find(([, view]) => view.key === key);
    if (afterG && jump) location.hash = link(jump[0]);
    else if (!afterG) (commands[key] ?? (() => press(key)))();
    afterG = !afterG && key === "g";
  });
}
