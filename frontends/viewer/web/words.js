// Numbers, times and stored text as a reader wants them.

import { el } from "./dom.js";

const day = 86_400_000;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** @type {Record<string, string>} */
const reasons = {
  keyword: "shares the words",
  command: "is about the command",
  error: "fixed this error before",
  path: "is about the path",
  guard: "its guard refuses the command",
  rule: "a standing rule",
  task: "an open task",
  digest: "among the most trusted facts",
  conflict: "contradicts one of the others",
  "proven-command": "a command that has worked",
  mistake: "a mistake that agents have repeated",
  episode: "earlier work",
  files: "files of earlier work",
  wip: "work in progress",
  handover: "a note left for the next session",
  convention: "one of the project's conventions",
  background: "from another agent's instructions",
  "working-set": "the parent agent was told",
  requested: "asked for by its id",
};

/** @type {Record<string, string>} */
const moments = {
  "session-start": "at the start",
  prompt: "at a prompt",
  "before-tool": "before a tool",
  "after-tool": "after a tool",
  failure: "after a failure",
  "subagent-start": "to a subagent",
};

/** @type {Record<string, string>} */
export const healthNames = {
  contradiction_rate: "In conflict",
  entrenchment_index: "Strong but unbacked",
  fact_churn_rate: "Replaced another",
  hot_tier_utilisation: "In the digest",
  injection_precision: "Said, then used",
  staleness_ratio: "Idle for a month",
};

/** @param {string} moment */
export function momentInWords(moment) {
  return moments[moment] ?? spaced(moment);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} code Such as `session-start`. */
export function spaced(code) {
  return code.replace(/^project_/, "").replace(/[-_]/g, " ");
}

/** @param {number} count */
export function times(count) {
  return count === 1 ? "once" : counted(count, "time");
}

/**
 * @param {string} reason Why something was said, such as `keyword:port,db`.
 * @returns {Child}
 */
export function reasonInWords(reason) {
  const [, code = "", trigger = ""] = reason.match(/^([^:]*):?(.*)$/s) ?? [];
  return [reasons[code] ?? spaced(code), trigger && [" ", el("code", "", trigger.replaceAll(",", ", "))]];
}

/** @param {string | number} time */
export function shortDate(time, timeZone = /** @type {string | undefined} */ (undefined)) {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en", { month: "short", day: "numeric", year, timeZone });
}

/** @param {number} age In milliseconds. */
function ageInWords(age) {
  if (age < 60_000) return "just now";
  if (age < 3_600_000) return relative.format(-Math.floor(age / 60_000), "minute");
  if (age < day) return relative.format(-Math.floor(age / 3_600_000), "hour");
  return relative.format(-Math.floor(age / day), "day");
}

/** @param {string} time */
export function when(time) {
  const age = Date.now() - Date.parse(time);
  const words = age < 14 * day ? ageInWords(age) : shortDate(time);
  return el("time", { datetime: time, title: new Date(time).toLocaleString() }, words);
}

/**
 * @param {string} text
 * @param {string[]} sought
 * @returns {Child}
 */
export function marked(text, sought) {
  const literals = sought.filter((each) => each.length > 1).map((each) => each.replace(/[^\p{L}\p{N} ]/gu, "."));
  if (literals.length === 0) return text;
  const pieces = text.split(new RegExp(`(${literals.join("|")})`, "i"));
  return pieces.map((piece, n) => (n % 2 ? el("mark", "", piece) : piece));
}

/**
 * A sentence whose backticks are shown as code.
 * @param {string} text
 * @param {string} [search] Its words are marked.
 * @returns {Child}
 */
export function sentence(text, search = "") {
  const sought = search.match(/[\p{L}\p{N}]+/gu) ?? [];
  return text
    .split(/`([^`\n]+)`/)
    .map((piece, n) => (n % 2 ? el("code", "", marked(piece, sought)) : marked(piece, sought)));
}
