// The keyboard. An action's key presses the button that shows it. Keys wait until the view shows what
// the ones before them did, so none is lost and none hits a record that is on its way out.

import { isActing, passOver, undo } from "./actions.js";
import { addFact, showDialog } from "./dialogs.js";
import { el, fixed } from "./dom.js";
import { link } from "./route.js";
import { views } from "./views.js";

const explained = [
  ["j k ↓ ↑", "Next or previous row"],
  ["Space *", "Select this row, or all"],
  ["+", "Add a fact"],
  ["/", "Search"],
  ["e c v", "Edit, confirm or verify a fact"],
  ["p P d", "Promote it to all projects, make it a principle, demote it"],
  ["x", "Forget a fact, or drop what waits in the inbox"],
  ["a i", "Accept what waits, or ignore a lint finding"],
  ["1 2 b w", "Keep the first, the second, both or this side of a conflict"],
  ["r b n o", "Resolve, block, abandon or reopen a task"],
  ["D z", "Dream now, or take a dream back"],
  ["u U", "Undo the last action, or pass over it"],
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

/** @param {number} step To the next column of the board that has a card. */
function moveAcross(step) {
  const columns = [...document.querySelectorAll("main .board section:has([data-row])")];
  const at = columns.findIndex((column) => column.contains(document.activeElement));
  const next = columns[Math.max(at + step, 0)]?.querySelector("[data-row]");
  if (next instanceof HTMLElement) next.focus();
}

/** @param {string} key */
function press(key) {
  const selection = document.querySelector("main .bulk:not(:empty)");
  const areas = selection
    ? [selection]
    : [document.activeElement?.closest("[data-row]"), ...document.querySelectorAll("main [data-keys]")];
  const buttons = areas.flatMap((area) => [...(area?.querySelectorAll("button") ?? [])]);
  buttons.find((button) => button.dataset.key === key && button.offsetParent)?.click();
}

/** @param {string} selector */
function tick(selector) {
  for (const box of document.querySelectorAll(selector)) if (box instanceof HTMLElement) box.click();
}

/** @param {string} address */
function go(address) {
  if (address === location.hash) return;
  fixed("view").ariaBusy = "true"; // The browser tells of the new address only later.
  location.hash = address;
}

function search() {
  const box = document.querySelector("main input.search");
  if (box instanceof HTMLInputElement) box.focus();
  else go(link("facts", { focus: 1 }));
}

/**
 * These need no detail, and so do not wait for one.
 * @type {Record<string, () => unknown>}
 */
const moves = {
  j: () => move(1),
  k: () => move(-1),
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  ArrowRight: () => moveAcross(1),
  ArrowLeft: () => moveAcross(-1),
  " ": () => {
    tick("main .entry:has([aria-current]) > input");
    move(1);
  },
};

/** @type {Record<string, () => unknown>} */
const commands = {
  ...moves,
  "*": () => tick("main .entry > input:not(:checked)"),
  "+": addFact,
  "/": search,
  "?": showKeys,
  u: undo,
  U: passOver,
};

export function isTyping() {
  return (
    document.querySelector("dialog[open]") !== null ||
    document.activeElement?.matches("input:not([type=checkbox]), textarea, select") === true
  );
}

/** @param {string} key One that was typed before the field was there. */
function typeLate(key) {
  const field = document.activeElement;
  if (key === "Escape") document.querySelector("dialog")?.close();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  if (key === "Enter" && field.form) field.form.requestSubmit();
  else if (["Enter", "Escape", "ArrowDown"].includes(key)) field.blur();
  if (key.length > 1 && key !== "Backspace") return;
  field.value = key === "Backspace" ? field.value.slice(0, -1) : field.value + key;
  field.dispatchEvent(new Event("input"));
}

/** @type {string[]} */
const waiting = [];
let afterG = false;

export function hasWaitingKeys() {
  return waiting.length > 0;
}

/** @param {string} key */
function mustWait(key) {
  if (isActing() || isTyping()) return isActing();
  const loading = key in moves ? "main .fills[aria-busy]" : "main [aria-busy]:not(.metrics)";
  return document.querySelector(`main[aria-busy], ${loading}`) !== null;
}

/** @param {string} key */
function take(key) {
  if (isTyping()) return typeLate(key);
  const jump = Object.entries(views).find(([, view]) => view.key === key);
  if (afterG && jump) go(link(jump[0]));
  else if (!afterG) (commands[key] ?? (() => press(key)))();
  afterG = !afterG && key === "g";
}

function takeWaiting() {
  while (waiting[0] !== undefined && !mustWait(waiting[0])) take(waiting.shift() ?? "");
  if (waiting.length > 0) setTimeout(takeWaiting, 10);
}

/** @param {KeyboardEvent} event Whether it is the page's, and not the browser's. */
function isOurs({ key, target }) {
  const has = (/** @type {string} */ selector) => document.querySelector(`main ${selector}`) !== null;
  if (waiting.length > 0 || isActing())
    return key.length === 1 || key in moves || ["Enter", "Escape", "Backspace"].includes(key);
  if (isTyping()) return false;
  if (key === " ") return has(".markable") && !(target instanceof Element && target.matches("button, summary, input"));
  if (key === "ArrowDown" || key === "ArrowUp") return has("[data-row]");
  if (key === "ArrowLeft" || key === "ArrowRight") return has(".board");
  return key.length === 1 || key === "Escape";
}

/** @param {KeyboardEvent} event */
function onkeydown(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (!isOurs(event)) {
    const leaves =
      target instanceof HTMLInputElement && target.type === "search" ? ["Enter", "ArrowDown", "Escape"] : ["Escape"];
    if (leaves.includes(key) && target instanceof HTMLElement && target.matches("input, select")) target.blur();
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat && (!(key in moves) || waiting.length > 0)) return;
  if (waiting.push(key) === 1) takeWaiting();
}

export function listenForKeys() {
  addEventListener("keydown", onkeydown, { capture: true });
  // They were meant for what the action would have brought, or for the place before the click.
  for (const name of ["actionfailed", "pointerdown"]) addEventListener(name, () => waiting.splice(0));
}
