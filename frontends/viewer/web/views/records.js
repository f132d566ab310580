// The manifest, the conventions, the tombstones and the audits.

import { choiceButtons } from "../actions.js";
import { read } from "../api.js";
import { el } from "../dom.js";
import { badge, empty, heading, panel, showMore, switcher, table } from "../parts.js";
import { link, route } from "../route.js";
import { counted, prose, reasonInWords, sentence, spaced, when } from "../words.js";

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
      each.hotspot && badge("mostly unproven", "warn"),
      " ",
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
  return [
    heading("Conventions", "The topics, phrasing and vocabulary that dreams keep to"),
    markdown.trim()
      ? panel("Edit this file to change them", el("code", "", file), prose(markdown))
      : empty("No conventions yet", "`gitmem init-project` creates the file."),
  ];
}

export async function tombstones() {
  const graves = await read("tombstones");
  const limit = Number(route().query.limit ?? 100);
  const rows = graves
    .slice(0, limit)
    .map(({ id, text, reason, author, created, expires, choices }) => [
      [
        text ? sentence(text) : el("span", "hint", `Its text is not shown (${id})`),
        !reason.startsWith("forgot fact") && el("div", "hint", reason),
      ],
      author,
      [when(created), expires && el("div", "hint", `until ${expires.slice(0, 10)}`)],
      choiceButtons(choices),
    ]);
  return [
    heading("Tombstones", "What was forgotten, and will not be learned again"),
    rows.length > 0
      ? table(["Fact", "By", "When", "Action"], rows)
      : empty("Nothing has been forgotten", "Press `x` on a fact that is wrong, and it will stay out."),
    showMore(rows.length, graves.length),
  ];
}

async function injections() {
  const limit = Number(route().query.limit ?? 100);
  const lines = await read("injections", { limit });
  if (lines.length === 0) return empty("Nothing has been said yet", "`gitmem setup` connects your agents.");
  const rows = lines.map(({ said, fact }) => [
    when(said.time),
    el("span", "whole", said.agent),
    el("span", "whole", spaced(said.moment)),
    fact
      ? el("a", { class: "plain", href: link("facts", { id: fact.id }) }, sentence(fact.text))
      : el("span", "hint", `From ${said.source || said.id}`),
    el("span", "hint", reasonInWords(said.reason)),
    said.tokens,
  ]);
  return [
    table(["When", "Agent", "Moment", "What", "Why", "Tokens"], rows),
    rows.length >= limit && showMore(limit, limit + 1),
  ];
}

async function governance() {
  const events = await read("governance");
  if (events.length === 0)
    return empty(
      "No reviews yet",
      "In the `remote` and `hybrid` modes, changes to shared memory are reviewed like code.",
    );
  const rows = events.map(({ time, event, proposal, action, reviewer, reason }) => [
    when(time),
    spaced(event),
    proposal,
    action && badge(action, action === "approve" ? "good" : "warn"),
    reviewer,
    reason,
  ]);
  return table(["When", "Event", "Proposal", "Verdict", "Reviewer", "Reason"], rows);
}

export async function audit() {
  const isGovernance = route().query.of === "governance";
  const lede = isGovernance ? "Who let each change into shared memory" : "All that agents were told, and why";
  return [
    heading("Audit", lede, switcher("of", { injections: "Injections", governance: "Governance" })),
    await (isGovernance ? governance() : injections()),
  ];
}
