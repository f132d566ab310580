// The manifest, the conventions and the tombstones.

import { read } from "../api.js";
import { choiceButtons } from "../choices.js";
import { el } from "../dom.js";
import { prose } from "../markdown.js";
import { badge, empty, heading, panel, searchable, showMore, table } from "../parts.js";
import { route } from "../route.js";
import { counted, sentence, when } from "../words.js";

export async function manifest() {
  const topics = await read("manifest");
  const most = topics[0]?.facts || 1;
  const rows = topics.map((each) => [
    each.topic,
    el(
      "span",
      "gauge",
      el("meter", { value: each.facts, max: most, "aria-label": `Facts in ${each.topic}` }),
      each.facts,
    ),
    each.average_strength.toFixed(1),
    each.fragile,
    each.newest && when(each.newest),
    [
      each.hotspot && [badge("mostly unproven", "warn"), " "],
      each.gap && badge(`missed ${counted(each.gap_signals, "time")}`, "bad"),
    ],
  ]);
  return [
    heading("Manifest", "How much is known about each topic, and where it is thin"),
    rows.length > 0
      ? table(["Topic", "Facts", "Mean strength", "Unproven", "Newest", "Remarks"], rows)
      : empty("No topics yet", "They appear with the project's first facts."),
  ];
}

export async function conventions() {
  const { file, markdown } = await read("conventions");
  const text = prose(markdown);
  return [
    heading("Conventions", "The topics, phrasing and vocabulary that dreams keep to"),
    text
      ? panel("Edit this file to change them", el("code", "", file), text)
      : empty("No conventions yet", "`gitmem init-project` creates the file."),
  ];
}

async function graves() {
  const { q = "", limit = 100 } = route().query;
  const all = await read("tombstones", { q });
  const shown = all.slice(0, Number(limit));
  const rows = shown.map(({ id, text, reason, author, created, expires, choices }) => [
    [
      text ? sentence(text, q) : el("span", "hint", `Its text is not shown (${id})`),
      !reason.startsWith("forgot fact") && el("div", "hint", reason),
    ],
    author,
    [when(created), expires && el("div", "hint", `until ${expires.slice(0, 10)}`)],
    choiceButtons(choices),
  ]);
  if (rows.length > 0)
    return [
      table(
        ["Fact", "By", "When", "Action"],
        rows,
        shown.map(({ id }) => id),
      ),
      showMore(rows.length, all.length),
    ];
  return q
    ? empty("No tombstone matches", "Try fewer words.")
    : empty("Nothing has been forgotten", "Press `x` on a fact that is wrong, and it will stay out.");
}

export function tombstones() {
  return searchable("Tombstones", "What was forgotten, and will not be learned again", "", graves);
}
