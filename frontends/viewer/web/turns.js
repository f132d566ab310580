// A session's events as a conversation, each tool call together with its result.

import { read } from "./api.js";
import { el, problem } from "./dom.js";
import { prose } from "./markdown.js";
import { badge } from "./parts.js";
import { marked, sentence } from "./words.js";

/**
 * @typedef {object} Talk
 * @property {string} session
 * @property {string} agent
 * @property {number} [event] The one that is cited.
 * @property {string[]} [sought] What is marked in it.
 */

/**
 * A call's arguments without the signs of JSON, if that is what they are.
 * @param {string} text
 */
function argumentsInWords(text) {
  if (!text.startsWith('{"')) return text;
  try {
    return Object.entries(JSON.parse(text))
      .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
      .join("\n");
  } catch {
    return text; // It may have been cut.
  }
}

/**
 * @param {Turn} turn
 * @param {string[]} sought
 */
function speech({ text, markdown }, sought) {
  const rendered = markdown && prose(markdown, sought);
  // What is sought may be in the signs of the Markdown, or run across them.
  if (rendered && (sought.length === 0 || rendered.querySelector("mark"))) return rendered;
  return el("p", "", sought.length > 0 ? marked(text, sought) : sentence(text));
}

/**
 * @param {Turn | undefined} call
 * @param {Turn | undefined} result
 * @param {boolean} isOpen
 * @param {string[]} sought
 */
function toolCall(call, result, isOpen, sought) {
  const input = argumentsInWords(call?.text ?? "");
  const title = call?.target || input.split("\n", 1)[0] || "Output";
  const output = [input !== title && input, result?.text].filter(Boolean).join("\n");
  const failure = result?.failed && badge(result.exit_code ? `exit ${result.exit_code}` : "failed", "bad");
  return el(
    "details",
    { class: "call", open: isOpen },
    el("summary", "", failure, el("code", "", marked(title, sought))),
    el("pre", "", marked(output || "No output", sought)),
  );
}

/**
 * @param {Turn} turn
 * @param {Turn | undefined} result Of a call.
 * @param {Talk} talk
 * @returns {HTMLElement}
 */
function turnItem(turn, result, talk, isOpen = false) {
  const isCited = talk.event !== undefined && [turn.number, result?.number].includes(talk.event);
  const sought = isCited
    ? (talk.sought ?? []).filter((each) => each.length < Math.max(turn.text.length, result?.text.length ?? 0) - 1)
    : [];
  const speaker = { user: "You", assistant: talk.agent, tool_use: turn.tool, tool_result: "Result" }[turn.role];
  const isCall = turn.role === "tool_use";
  const body = turn.role.startsWith("tool")
    ? toolCall(isCall ? turn : undefined, isCall ? result : turn, isCited || isOpen, sought)
    : speech(turn, sought);

  const whole = async (/** @type {Turn} */ { number }) => {
    const { turns } = await read("session", { id: talk.session, first: number, limit: 1, whole: number });
    return turns.find((each) => each.number === number);
  };
  const expand = async () => {
    try {
      const longer = turnItem((await whole(turn)) ?? turn, result && (await whole(result)), talk, true);
      longer.classList.add("expanded");
      item.replaceWith(longer);
    } catch (failure) {
      body.append(problem(failure));
    }
  };
  if (!isOpen && (turn.is_cut || result?.is_cut))
    body.append(el("button", { type: "button", class: "expand", onclick: expand }, "Show all"));
  const classes = [turn.role, isCited && "cited", (turn.failed || result?.failed) && "failed"];
  const item = el(
    "li",
    { class: classes.filter(Boolean).join(" "), "data-event": turn.number },
    el(
      "span",
      { class: "speaker", title: new Date(turn.time).toLocaleString() },
      turn.sidechain ? `↳ ${speaker}` : speaker,
    ),
    body,
  );
  return item;
}

/**
 * @param {Turn[]} turns
 * @param {Talk} talk
 */
export function conversation(turns, talk) {
  const paired = turns.filter((turn) => turn.call_id);
  const results = new Map(paired.filter((turn) => turn.role === "tool_result").map((turn) => [turn.call_id, turn]));
  const calls = new Set(paired.filter((turn) => turn.role === "tool_use").map((turn) => turn.call_id));
  const items = turns
    .filter((turn) => turn.role !== "tool_result" || !calls.has(turn.call_id))
    .map((turn) => turnItem(turn, turn.role === "tool_use" ? results.get(turn.call_id) : undefined, talk));
  return el("ol", "turns", items);
}

/**
 * The cited turn, and the failures that led to it. The other turns wait behind a button.
 * @param {Turn[]} turns
 * @param {Talk} talk
 */
export function excerpt(turns, talk) {
  const list = conversation(turns, talk);
  const isFromTool = list.querySelector(".cited:is(.tool_use, .tool_result)");
  const others = [...list.querySelectorAll("li[data-event]:not(.cited)")].filter(
    (item) => !(isFromTool && item.matches(".failed:has(~ .cited)")),
  );
  if (others.length === 0 || !list.querySelector(".cited")) return list;
  for (const item of others) item.toggleAttribute("hidden", true);
  const unfold = () => {
    for (const item of others) item.toggleAttribute("hidden", false);
    button.remove();
  };
  const button = el("button", { type: "button", class: "expand", onclick: unfold }, "Show the turns around it");
  return [list, button];
}
