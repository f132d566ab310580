// The dialogs in which a person types a fact's words.

import { perform } from "./actions.js";
import { read } from "./api.js";
import { el, fill, problem } from "./dom.js";
import { route } from "./route.js";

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

/**
 * @param {object} asked
 * @param {string} asked.title
 * @param {string} asked.button
 * @param {string} asked.text To start from.
 * @param {Child} asked.aside
 * @param {(text: string) => Action} asked.actionFor
 * @param {() => Promise<void>} [asked.beforeRetry]
 */
function askForWords({ title, button, text, aside, actionFor, beforeRetry }) {
  const words = el("textarea", { rows: 4, "aria-label": "The fact's text", required: true }, text);
  const trouble = el("div");
  const failed = async (/** @type {unknown} */ failure) => {
    await beforeRetry?.();
    fill(trouble, problem(failure));
    words.readOnly = false;
  };
  const save = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (words.readOnly) return;
    words.readOnly = true;
    perform([actionFor(words.value)], { succeeded: () => dialog.close(), failed });
  };
  const form = el(
    "form",
    { onsubmit: save },
    words,
    trouble,
    el(
      "div",
      "choices",
      el("button", { type: "submit", class: "primary", "data-acts": true }, button),
      el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      aside,
    ),
  );
  words.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  const dialog = showDialog(title, form);
  words.setSelectionRange(text.length, text.length);
}

/** @param {Action} action One that edits a fact or rewords a draft. */
export function reword(action) {
  let current = action;
  const isDraft = action.what === "reword-draft";
  askForWords({
    title: isDraft ? "Reword the draft" : "Edit the fact",
    button: isDraft ? "Accept" : "Save",
    text: action.text ?? "",
    aside: !isDraft && el("span", "hint", "The old words stay in the fact's timeline."),
    actionFor: (text) => ({ ...current, text }),
    // What was typed stays, and saving again goes against the fact as the message quotes it.
    beforeRetry: async () => {
      const fresh = await read("fact", { id: action.id }).catch(() => null);
      current = fresh?.choices.find((choice) => choice.act.what === action.what)?.act ?? current;
    },
  });
}

export function addFact() {
  const { project } = route();
  const scopes = { project: `In ${project}`, private: `In ${project}, on this machine only`, user: "In all projects" };
  const options = Object.entries(scopes).map(([value, label]) => el("option", { value }, label));
  const scope = el("select", { "aria-label": "Where it holds" }, options);
  askForWords({
    title: "Add a fact",
    button: "Remember",
    text: "",
    aside: scope,
    actionFor: (text) => ({
      what: "remember",
      id: "",
      text,
      repo: scope.value === "user" ? "user" : "project",
      is_private: scope.value === "private",
    }),
  });
}
