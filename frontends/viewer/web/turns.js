// A session's events as a conversation, each tool call together with its result.

import { read } from "./api.js";
import { el, problem } from "./dom.js";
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
 * @param {Turn | undefined} call
 * @param {Turn | undefined} result
 * @param {boolean} isOpen
 * @param {string[]} sought
 */
function toolCall(call, result, isOpen, sought) {
  const input = call?.target ? call.text : "";
  const output = [input !== call?.target && input, result?.text].filter(Boolean).join("\n");
  const failure = result?.failed && badge(result.exit_code ? `exit ${result.exit_code}` : "failed", "bad");
  return el(
    "details",
    { class: "call", open: isOpen },
    el("summary", "", el("code", "", marked(call?.target || call?.text || "Output", sought)), failure),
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
    : el("p", "", sought.length > 0 ? marked(turn.text, sought) : sentence(turn.text));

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
  const item = el(
    "li",
    { class: `${turn.role}${isCited ? " cited" : ""}`, "data-event": turn.number },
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
