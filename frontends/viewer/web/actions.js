// Carries out the choices that the server offers, one after the other, and takes them back.

import { Refusal, write } from "./api.js";
import { el, fill, fixed, problem } from "./dom.js";
import { link, linkWith, route } from "./route.js";

/**
 * An action that was done, and where. Without a ticket it cannot be undone, and is kept so that `u`
 * never reaches past it unannounced.
 * @typedef {{ticket: number | null, address: string, row: string}} PastAction
 */
/** @typedef {{address: string, row: string}} Place */

const mostPastActions = 200;
let toastTimer = 0;
let pending = 0;
let turn = Promise.resolve();
/** @type {(place?: Place) => Promise<unknown>} */
let refresh = () => Promise.resolve();

/** @param {typeof refresh} listener Shows the view afresh, or goes to a place. */
export function afterEachAction(listener) {
  refresh = listener;
}

export function isActing() {
  return pending > 0;
}

/** @returns {PastAction[]} */
function past() {
  return JSON.parse(sessionStorage.getItem("past") ?? "[]");
}

/** @param {PastAction[]} actions */
function setPast(actions) {
  sessionStorage.setItem("past", JSON.stringify(actions.slice(-mostPastActions)));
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

/**
 * @param {string} label
 * @param {string} key
 * @param {() => unknown} onclick
 */
function toastButton(label, key, onclick) {
  return el("button", { type: "button", "data-acts": true, onclick }, label, el("kbd", { "aria-hidden": "true" }, key));
}

/**
 * Runs once the view shows what all earlier work did.
 * @param {() => Promise<void>} work
 */
function inTurn(work) {
  ++pending;
  document.body.classList.add("acting");
  turn = turn
    .then(work)
    .catch((failure) => toast(problem(failure), true))
    .finally(() => document.body.classList.toggle("acting", --pending > 0));
  return turn;
}

function tellOfFailure() {
  dispatchEvent(new Event("actionfailed"));
}

/**
 * @param {Action[]} actions
 * @param {object} [how]
 * @param {string} [how.row] The one to choose again after an undo. By default it is the chosen one.
 * @param {() => void} [how.succeeded]
 * @param {(failure: unknown) => Promise<void>} [how.failed] In place of a message.
 */
export function perform(actions, { row = "", succeeded, failed } = {}) {
  const { project } = route();
  const chosen =
    document.querySelector(".split") &&
    (row || document.querySelector(".list [aria-current]")?.getAttribute("data-id"));
  const address = linkWith(chosen ? { id: chosen } : {});
  return inTurn(async () => {
    try {
      const outcome = await write("act", { actions, project });
      if (outcome.undo !== null || past().at(-1)?.ticket !== null)
        setPast([...past(), { ticket: outcome.undo, address, row }]);
      succeeded?.();
      if (outcome.failed) tellOfFailure();
      await refresh(
        outcome.fact_id ? { address: link("facts", { id: outcome.fact_id }, project), row: "" } : undefined,
      );
      const message = outcome.failed ? problem(outcome.message) : el("span", "", outcome.message);
      toast([message, outcome.undo !== null && toastButton("Undo", "u", undo)], outcome.failed);
    } catch (failure) {
      tellOfFailure();
      if (failed) return failed(failure);
      await refresh();
      toast(problem(failure), true);
    }
  });
}

export function undo() {
  return inTurn(async () => {
    const last = past().at(-1);
    const earlier = past().slice(0, -1);
    if (!last) return toast("There is nothing to undo");
    if (last.ticket === null) {
      setPast(earlier);
      return toast(
        `The last action cannot be undone${earlier.length > 0 ? ". Press u again to undo an earlier one." : ""}`,
      );
    }
    try {
      const { message } = await write("undo", { ticket: last.ticket });
      setPast(earlier);
      await refresh(last);
      toast(message);
    } catch (failure) {
      tellOfFailure();
      const isUnknown = failure instanceof Refusal && failure.status === 404;
      if (isUnknown) setPast(earlier);
      toast(
        [
          problem(failure),
          !isUnknown && [toastButton("Try again", "u", undo), toastButton("Pass over", "U", passOver)],
        ],
        true,
      );
    }
  });
}

export function passOver() {
  return inTurn(async () => {
    setPast(past().slice(0, -1));
    toast("Passed over. The next u undoes the action before it.");
  });
}

/**
 * An action changes what lies under the pointer, so the second click of a double click would hit
 * another record. A click elsewhere is meant.
 */
export function ignoreSecondClicks() {
  const doubleClick = { milliseconds: 500, pixels: 8 };
  /** @type {MouseEvent | undefined} */
  let acted;
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.detail === 0) return; // From a key.
    const isSecond =
      acted &&
      (event.detail > 1 || event.timeStamp - acted.timeStamp < doubleClick.milliseconds) &&
      Math.hypot(event.clientX - acted.clientX, event.clientY - acted.clientY) <= doubleClick.pixels;
    if (isSecond) {
      event.preventDefault();
      event.stopPropagation();
    }
    acted = isSecond || (event.target instanceof Element && event.target.closest("[data-acts]")) ? event : undefined;
  };
  addEventListener("click", onclick, { capture: true });
}
