// A session's events as a conversation, each tool call together with its result.

import { el } from "./dom.js";
import { badge } from "./parts.js";
import { marked, sentence } from "./words.js";

/**
 * @param {Turn | undefined} call
 * @param {Turn | undefined} result
 * @param {boolean} isOpen
 */
function toolCall(call, result, isOpen) {
  const input = call?.target ? call.text : "";
  const output = [input !== call?.target && input, result?.text].filter(Boolean).join("\n");
  const failure = result?.failed && badge(result.exit_code ? `exit ${result.exit_code}` : "failed", "bad");
  return el(
    "details",
    { class: "call", open: isOpen },
    el("summary", "", el("code", "", call?.target || call?.text || "Output"), failure),
    el("pre", "", output || "No output"),
  );
}

/**
 * @param {Turn[]} turns
 * @param {string} agent
 * @param {{event: number, quote: string}} [cited]
 */
export function conversation(turns, agent, cited) {
  const results = new Map(
    turns.filter((turn) => turn.role === "tool_result" && turn.call_id).map((turn) => [turn.call_id, turn]),
  );
  const calls = new Set(turns.filter((turn) => turn.role === "tool_use").map((turn) => turn.call_id));
  const items = turns.map((turn) => {
    if (turn.role === "tool_result" && turn.call_id && calls.has(turn.call_id)) return null;
    const isCall = turn.role === "tool_use";
    const result = isCall ? results.get(turn.call_id) : turn;
    const isCited = cited !== undefined && [turn.number, result?.number].includes(cited.event);
    const speaker = { user: "You", assistant: agent, tool_use: turn.tool, tool_result: "Result" }[turn.role];
    const isPart = isCited && cited.quote !== "" && cited.quote.length < turn.text.length - 1;
    const body = turn.role.startsWith("tool")
      ? toolCall(isCall ? turn : undefined, result, isCited)
      : el("p", "", isPart ? marked(turn.text, [cited.quote]) : sentence(turn.text));
    return el(
      "li",
      `${turn.role}${isCited ? " cited" : ""}`,
      el(
        "span",
        { class: "speaker", title: new Date(turn.time).toLocaleString() },
        turn.sidechain ? `↳ ${speaker}` : speaker,
      ),
      body,
    );
  });
  return el("ol", "turns", items);
}
