// The opening block, line by line.

import { read } from "../api.js";
import { addButton } from "../choices.js";
import { el } from "../dom.js";
import { badge, empty, factMeta, heading } from "../parts.js";
import { link } from "../route.js";
import { split } from "../split.js";
import { counted, reasonInWords, sentence } from "../words.js";
import { factDetail } from "./fact.js";

export async function opening() {
  const { lines, tokens } = await read("opening");
  const asText = el("a", { class: "button", href: link("try", { moment: "session-start" }) }, "As the agent gets it");
  const lede = `The next session starts with ${counted(lines.length, "line")}, about ${counted(tokens, "token")}`;
  const head = heading("Opening block", lede, asText, addButton());
  if (lines.length === 0)
    return [head, empty("Nothing is said at the start", "Rules, proven commands and unfinished work show here.")];
  const detailOf = (/** @type {string} */ id) => {
    const line = lines.find((each) => each.id === id);
    if (!line) return empty("That line is no longer said", "Choose another in the list.");
    const why = el("p", "reason", badge("said because"), el("span", "", reasonInWords(line.reason)));
    if (line.fact) return factDetail(id).then((detail) => [why, detail]);
    const [note, passage] = id.split("#");
    return [
      why,
      el("h2", "statement", sentence(line.text)),
      el("p", "hint", "This is no fact. It comes from a session, a note or a document, and changes with that."),
      passage && el("p", "part", el("a", { href: link("notes", { id: note ?? "" }) }, "Show where it is written")),
    ];
  };
  const entries = lines.map(({ id, text, reason, fact, choices }) => ({
    id,
    choices,
    content: [el("span", "text", sentence(text)), fact ? factMeta(fact) : el("span", "meta", reasonInWords(reason))],
  }));
  return [head, el("div", "fills", await split("Opening block", entries, detailOf))];
}
