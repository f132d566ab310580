// Carries out the choices that the server offers, and takes them back.

import { read, write } from "./api.js";
import { el, fill, fixed, problem } from "./dom.js";

/**
 * A null stands for actions that cannot be undone, so that `u` never reaches past them unannounced.
 * @type {(number | null)[]}
 */
const tickets = [];
let toastTimer = 0;
let isActing = false;
/** @type {(() => Promise<unknown>) | undefined} */
let refresh;

/** @param {() => Promise<unknown>} listener Shows the view afresh. */
export function afterEachAction(listener) {
  refresh = listener;
}

/**
 * @param {Child} content
 * @param {boolean} [failed]
 */
function toast(content, failed = false) {
  const place = fill(fixed("toast"), el("div", failed ? "failed" : "", content));
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => fill(place), failed ? 15_000 : 8000);
}

/** @param {Outcome} outcome */
function announce({ message, undo: ticket }) {
  toast([
    message,
    ticket !== null &&
      el("button", { type: "button", onclick: undo }, "Undo", el("kbd", { "aria-hidden": "true" }, "u")),
  ]);
}

/**
 * Keys do nothing until the view shows the result, so that a second press never hits what has
 * moved into the first one's place unseen.
 * @param {() => Promise<Outcome>} send
 */
async function exclusively(send) {
  if (isActing) return;
  isActing = true;
  document.body.classList.add("acting");
  const [settled] = await Promise.allSettled([send()]);
  await refresh?.();
  document.body.classList.remove("acting");
  isActing = false;
  if (settled.status === "fulfilled") announce(settled.value);
  else toast(problem(settled.reason), true);
}

/** @param {Action} action */
async function perform(action) {
  const outcome = await write("act", { action });
  if (outcome.undo !== null || tickets.at(-1) !== null) tickets.push(outcome.undo);
  return outcome;
}

export function undo() {
  return exclusively(async () => {
    const ticket = tickets.pop();
    if (ticket === undefined) return { message: "There is nothing to undo", undo: null };
    if (ticket !== null) return write("undo", { ticket });
    const further = tickets.length > 0 ? ". Press u again to undo an earlier one." : "";
    return { message: `The last action cannot be undone${further}`, undo: null };
  });
}

/**
 * @param {string} label
 * @param {...Child} content
 */
export function showDialog(label, ...content) {
  /** @type {HTMLDialogElement} */
  const dialog = el("dialog", { "aria-label": label, onclose: () => dialog.remove() }, el("h2", "", label), content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {Action} action */
function edit(action) {
  let current = action;
  const words = el("textarea", { rows: 4, "aria-label": "The fact's text", required: true }, action.text);
  const trouble = el("div");
  const save = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (words.readOnly) return;
    words.readOnly = true;
    try {
      const outcome = await perform({ ...current, text: words.value });
      dialog.close();
      await exclusively(async () => outcome);
    } catch (failure) {
      // What was typed stays, and saving again goes against the fact as the message quotes it.
      const fresh = await read("fact", { id: action.id }).catch(() => null);
      current = fresh?.choices.find((choice) => choice.act.what === "edit")?.act ?? current;
      fill(trouble, problem(failure));
      words.readOnly = false;
    }
  };
  const form = el(
    "form",
    { onsubmit: save },
    words,
    trouble,
    el(
      "div",
      "choices",
      el("button", { type: "submit", class: "primary" }, "Save"),
      el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      el("span", "hint", "The old words stay in the fact's timeline."),
    ),
  );
  words.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  const dialog = showDialog("Edit the fact", form);
  words.setSelectionRange(words.value.length, words.value.length);
}

/** @param {Choice} choice */
export function choiceButton({ key, label, act }, tone = key === "x" ? "danger" : "") {
  const onclick = () => (act.what === "edit" ? edit(act) : exclusively(() => perform(act)));
  return el(
    "button",
    { type: "button", class: tone, "data-key": key, "aria-keyshortcuts": key, onclick },
    label,
    el("kbd", { "aria-hidden": "true" }, key),
  );
}

/** @param {Choice[]} choices */
export function choiceButtons(choices) {
  return (
    choices.length > 0 &&
    el(
      "div",
      "choices",
      choices.map((choice) => choiceButton(choice)),
    )
  );
}

export function dreamButton() {
  const act = { what: "dream", id: "", seen: "", text: "", repo: "" };
  return el("span", { "data-keys": true }, choiceButton({ key: "D", label: "Dream now", act }, "primary"));
}
