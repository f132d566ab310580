import { read } from "../api.js";
import { choiceButtons } from "../choices.js";
import { el } from "../dom.js";
import { prose } from "../markdown.js";
import { badge, diff, empty, factMeta, heading } from "../parts.js";
import { split } from "../split.js";
import { counted, sentence, when } from "../words.js";
import { evidence } from "./fact.js";

const kinds = /** @type {const} */ ({
  conflict: ["Conflicts", "bad"],
  proposal: ["Proposals", "accent"],
  stale: ["Stale facts", "warn"],
  draft: ["Drafts", "accent"],
  quarantine: ["Quarantine", "bad"],
  gap: ["Gaps", ""],
  lint: ["Lint findings", ""],
});

/** @param {InboxItem["kind"]} kind */
export function inboxBadge(kind) {
  return badge(kind, kinds[kind][1]);
}

/** @param {InboxItem} item */
async function detailOf(item) {
  const details = await Promise.all(item.facts.map(({ id }) => read("fact", { id })));
  const reason = el("p", "reason", inboxBadge(item.kind), el("span", "", sentence(item.reason)));
  if (item.kind !== "conflict") {
    return [
      reason,
      el("h2", "statement", sentence(item.title)),
      item.facts.map(factMeta),
      choiceButtons(item.choices),
      prose(item.markdown),
      item.diff.length > 0 && el("div", "part panel", diff(item.diff)),
      details.map(evidence),
    ];
  }
  const isForBoth = (/** @type {Action} */ act) => act.what === "keep-both";
  const sides = details.map((detail) =>
    el(
      "article",
      "side",
      el("h2", "statement", sentence(detail.fact.text)),
      factMeta(detail.fact),
      choiceButtons(item.choices.filter(({ act }) => act.id === detail.fact.id && !isForBoth(act))),
      el("div", "", evidence(detail)),
    ),
  );
  return [
    el("div", "verdict", reason, choiceButtons(item.choices.filter(({ act }) => isForBoth(act)))),
    el("div", "sides", sides),
  ];
}

/** @param {InboxItem} item */
function entryOf(item) {
  const texts = item.kind === "conflict" ? item.facts.map((fact) => fact.text) : [item.title];
  const content = [
    texts.map((text, n) => el("span", n > 0 ? "text against" : "text", sentence(text))),
    item.kind === "lint" ? el("span", "hint", sentence(item.reason)) : item.time && el("span", "meta", when(item.time)),
  ];
  return { id: item.id, group: kinds[item.kind][0], content, choices: item.choices };
}

export async function inbox() {
  const { items, total } = await read("inbox");
  if (total === 0) {
    const advice =
      "Drafts, conflicts, stale facts, quarantined text, gaps, lint findings and proposals wait here, and one key settles each.";
    return [heading("Inbox", "All settled"), empty("Nothing needs your word", advice)];
  }
  const show = (/** @type {string} */ id) => {
    const item = items.find((each) => each.id === id);
    return item ? detailOf(item) : empty("That has been settled", "Choose another in the list.");
  };
  const rest = total > items.length && el("p", "more", `${total - items.length} more follow as you settle these.`);
  return [
    heading("Inbox", `${counted(total, "thing")} to settle, with one key each`),
    el("div", "fills wide-detail", await split("Inbox", items.map(entryOf), show, rest)),
  ];
}
