// The buttons of the actions.

import { perform } from "./actions.js";
import { addFact, reword } from "./dialogs.js";
import { el } from "./dom.js";

/** @param {Action} action */
export function takesWords({ what }) {
  return what === "edit" || what === "reword-draft";
}

/**
 * Pressing it again does nothing until what it started has ended.
 * @param {string} key
 * @param {string} label
 * @param {(button: HTMLElement) => unknown} pressed
 */
export function keyButton(key, label, pressed, tone = key === "x" ? "danger" : "") {
  const onclick = async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    await pressed(button);
    button.ariaDisabled = null;
  };
  const button = el(
    "button",
    { type: "button", class: tone, "data-key": key, "data-acts": true, "aria-keyshortcuts": key, onclick },
    label,
    el("kbd", { "aria-hidden": "true" }, key),
  );
  return button;
}

/** @param {Choice[]} choices */
export function choiceButtons(choices) {
  const buttons = choices.map(({ key, label, act }) =>
    keyButton(key, label, (button) =>
      takesWords(act)
        ? reword(act)
        : perform([act], { row: button.closest("[data-id]")?.getAttribute("data-id") ?? "" }),
    ),
  );
  return buttons.length > 0 && el("div", "choices", buttons);
}

export function dreamButton() {
  return el(
    "span",
    { "data-keys": true },
    keyButton("D", "Dream now", () => perform([{ what: "dream", id: "" }]), "primary"),
  );
}

export function addButton() {
  return keyButton("+", "Add a fact", addFact);
}
