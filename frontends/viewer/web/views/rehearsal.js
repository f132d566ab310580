// Try it: what a hook would say, and why.

import { read } from "../api.js";
import { el, filler } from "../dom.js";
import { badge, empty, heading, panel, switcher } from "../parts.js";
import { amend, link, route } from "../route.js";
import { counted, reasonInWords, sentence } from "../words.js";

const moments = {
  prompt: "Prompt",
  "before-tool": "Command",
  failure: "Failed command",
  "after-tool": "File",
  "session-start": "Session start",
};

/** @type {Record<string, [string, string]>} */
const fields = {
  prompt: ["What you would ask the agent", "Add a discount field to the orders table"],
  "before-tool": ["The command that it is about to run", "npm install left-pad"],
  failure: ["The command that failed", "pnpm test"],
  "after-tool": ["The file that it works on", "src/orders.ts"],
};

/**
 * A score only ranks, so these tell why a line with a high one was still left out.
 * @type {Record<string, string>}
 */
const omissions = {
  "too weak a match":
    "These share too few rare words with what you typed. A longer request needs more of them. The score only ranks.",
  "not about the request":
    "Nobody saved these on purpose, so they must cover much of what you typed, whatever their score.",
  "far behind the best match": "These score less than half as much as the best line that was said.",
  "over the budget": "Better lines have taken the room.",
};

/** @param {Verdict} verdict */
function verdictRow({ fact_id: id, text, reason, score }) {
  const why = el(
    "span",
    "meta",
    el("span", "", reasonInWords(reason)),
    score > 0 && el("span", "", `score ${score.toFixed(1)}`),
  );
  const isFact = /^[0-9A-Z]{26}$/.test(id);
  return el("a", { class: "row", href: isFact && link("facts", { id }) }, el("span", "text", sentence(text)), why);
}

/** @param {Verdict[]} misses */
function leftOutPanels(misses) {
  const causes = [...new Set(misses.map(({ omission }) => omission ?? ""))];
  return causes.map((cause) =>
    panel(
      "Left out",
      badge(cause, "warn"),
      omissions[cause] && el("p", "hint lede", omissions[cause]),
      misses.filter(({ omission }) => omission === cause).map(verdictRow),
    ),
  );
}

async function answer() {
  const { query } = route();
  if (!query.text && !query.output && query.moment !== "session-start") {
    return empty("Type something above", "You will see exactly what the hook would hand over. Nothing is recorded.");
  }
  const { content: block, said, near_misses: misses } = await read("rehearsal", query);
  const silence = empty("Nothing", "Memory stays silent unless something clearly bears on the moment.");
  const size = block && `about ${counted(Math.ceil(block.length / 4), "token")}`;
  const told = panel("The agent is told", size, block ? el("pre", "block", block) : silence);
  return el(
    "div",
    "columns",
    el("div", "stack", told, said.length > 0 && panel("Why", "", said.map(verdictRow))),
    misses.length > 0 && el("div", "stack", leftOutPanels(misses.slice(0, 10))),
  );
}

export async function rehearsal() {
  const { query } = route();
  const result = el("div", { "aria-live": "polite" });
  const show = filler(result);
  const field = (/** @type {string} */ key, /** @type {[string, string]} */ [label, placeholder]) => {
    const oninput = () => {
      amend({ [key]: input.value });
      show(answer);
    };
    const input = el("input", {
      type: "search",
      class: "search",
      placeholder,
      value: query[key],
      autocomplete: "off",
      oninput,
    });
    return el("label", "field", label, input);
  };
  const first = fields[query.moment ?? "prompt"];
  await show(answer);
  return [
    heading("Try it", "What would an agent be told, and why?", switcher("moment", moments)),
    first && field("text", first),
    query.moment === "failure" && field("output", ["Its error", "Error: connect ECONNREFUSED 127.0.0.1:5432"]),
    result,
  ];
}
