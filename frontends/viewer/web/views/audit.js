// What agents were told and what they used, by session, and who let changes into shared memory.

import { read } from "../api.js";
import { el, filler } from "../dom.js";
import {
  badge,
  empty,
  filterChips,
  filterMenu,
  heading,
  panel,
  searchBox,
  showMore,
  switcher,
  table,
} from "../parts.js";
import { link, linkWith, route } from "../route.js";
import { counted, momentInWords, reasonInWords, sentence, spaced, when } from "../words.js";

const linesAtOnce = 100;

/**
 * @param {AuditLine} line
 * @param {boolean} isUse
 */
function lineRow({ said, fact }, isUse) {
  const hasChanged = said.text !== "" && fact !== null && fact.text !== said.text;
  const unrecorded = fact
    ? ["The words were not recorded. The fact now reads: ", sentence(fact.text)]
    : `The words were not recorded. They came from ${said.source || said.id}.`;
  const words = isUse
    ? sentence(fact?.text ?? `A note, or a fact that has gone since (${said.id})`)
    : said.text && sentence(said.text);
  return el(
    "a",
    { class: "row", href: fact ? link("facts", { id: fact.id }) : false, "data-row": true, tabindex: 0 },
    words ? el("span", "", words) : el("span", "hint", unrecorded),
    hasChanged && el("span", "hint", "It now reads: ", sentence(fact.text)),
    el(
      "span",
      "meta",
      said.moment && badge(momentInWords(said.moment)),
      said.reason && el("span", "", isUse ? said.reason : reasonInWords(said.reason)),
      when(said.time),
    ),
  );
}

/**
 * @param {AuditedSession} group
 * @param {boolean} isUse
 */
function sessionPanel({ session, stored_id: id, title, lines }, isUse) {
  const agent = lines[0]?.said.agent;
  const tokens = lines.reduce((sum, { said }) => sum + said.tokens, 0);
  const aside = [
    agent && el("span", "", agent),
    tokens > 0 && el("span", "", counted(tokens, "token")),
    id && el("a", { href: link("sessions", { id }) }, "Open the session"),
    session && !route().query.session && el("a", { href: linkWith({ session }) }, "Only this one"),
  ];
  const name = title || (session ? "A session that is not captured yet" : "Outside a session");
  return panel(
    name,
    aside,
    lines.map((line) => lineRow(line, isUse)),
  );
}

async function sayings() {
  const isUse = route().query.of === "uses";
  const body = el("div", "stack");
  const show = filler(body);
  const ask = () => read("audit", { limit: linesAtOnce, ...route().query });
  const listing = (/** @type {Answers["audit"]} */ { sessions, total }) => {
    const shown = sessions.reduce((sum, { lines }) => sum + lines.length, 0);
    const isFiltered = ["q", "agent", "moment", "session", "since"].some((key) => route().query[key]);
    if (total === 0 && isFiltered) return empty("Nothing matches", "Try fewer words or filters.");
    if (total === 0 && isUse)
      return empty("No use has been seen yet", "It shows when an agent acts on a fact that it was told.");
    if (total === 0) return empty("Nothing has been said yet", "`gitmem setup` connects your agents.");
    return [
      el("p", { class: "hint", role: "status" }, isUse ? counted(total, "use") : `${counted(total, "line")} said`),
      sessions.map((group) => sessionPanel(group, isUse)),
      showMore(shown, total),
    ];
  };
  const changed = () => show(async () => listing(await ask()));
  const first = await ask();
  await show(() => listing(first));
  const menus = !isUse && [
    filterMenu("agent", first.agents, changed, String),
    filterMenu("moment", first.moments, changed, momentInWords),
  ];
  return [
    el("div", { class: "filters", role: "search" }, searchBox("Search the words", changed), menus, filterChips()),
    body,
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
  const { of = "" } = route().query;
  const lede = { governance: "Who let each change into shared memory", uses: "What agents went on to use" }[of];
  const tabs = switcher("of", { said: "Said", uses: "Used", governance: "Reviews" }, { agent: "", moment: "" });
  return [
    heading("Audit", lede ?? "The words that agents were told, and why", tabs),
    await (of === "governance" ? governance() : sayings()),
  ];
}
