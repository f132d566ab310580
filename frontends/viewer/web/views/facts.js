import { read } from "../api.js";
import { addButton } from "../choices.js";
import { el, filler } from "../dom.js";
import { empty, factMeta, filterChips, filterMenu, heading, searchBox, showMore } from "../parts.js";
import { amend, link, noRow, route } from "../route.js";
import { split } from "../split.js";
import { counted, sentence } from "../words.js";
import { factDetail } from "./fact.js";

const scopes = ["project", "user", "project_private", "file", "folder", "tool", "machine"];
const kinds = ["rule", "fix", "command", "decision", "environment", "finding", "task", "code"];
const filterKeys = ["q", "scope", "kind", "strength", "agent", "stale", "conflict", "since", "health"];
/** What can be done to many facts at once. */
const forMany = /** @type {const} */ ([
  ["c", "Confirm", "confirm"],
  ["v", "Verify", "verify"],
  ["p", "Promote", "promote"],
  ["x", "Forget", "forget"],
]);

/**
 * @param {string[]} agents
 * @param {() => unknown} changed
 */
function filters(agents, changed) {
  const { query } = route();
  const tick = (/** @type {string} */ key, /** @type {string} */ label) => {
    /** @type {HTMLInputElement} */
    const box = el("input", {
      type: "checkbox",
      checked: Boolean(query[key]),
      onchange: () => {
        amend({ ...noRow, [key]: box.checked ? "1" : "", limit: "" });
        changed();
      },
    });
    return el("label", "tick", box, label);
  };
  return el(
    "div",
    { class: "filters", role: "search" },
    searchBox("Search the facts", changed),
    filterMenu("scope", scopes, changed),
    filterMenu("kind", kinds, changed),
    filterMenu("strength", ["2", "3", "4", "5"], changed, (least) =>
      least === "5" ? "Strength 5" : `Strength ${least}+`,
    ),
    filterMenu("agent", agents, changed, String),
    tick("stale", "Stale"),
    tick("conflict", "In conflict"),
    filterChips(),
  );
}

/** @param {HTMLElement} tally */
async function results(tally) {
  const { query } = route();
  const found = await read("facts", query);
  const isFiltered = filterKeys.some((key) => query[key]);
  if (route().query.q === query.q) {
    tally.textContent =
      found.approximate && found.total > 0
        ? "No fact has all those words. These come closest."
        : `${counted(found.total, isFiltered ? "matching fact" : "fact")}, the newest first`;
  }
  const nothing = isFiltered
    ? empty("No fact matches", "Try fewer words or filters.", el("a", { href: link("facts") }, "Show all facts"))
    : empty("No facts yet", "gitmem learns them from your agents' sessions, and `gitmem remember` saves one.");
  const entries = found.facts.map((fact) => ({
    id: fact.id,
    choices: forMany
      .filter(([, , what]) => what === "forget" || (!fact.task && (what !== "promote" || fact.scope === "project")))
      .map(([key, label, what]) => ({ key, label, act: { what, id: fact.id, seen: fact.seen } })),
    content: [el("span", "text", sentence(fact.text, query.q)), factMeta(fact)],
  }));
  return split(
    "Facts",
    entries,
    factDetail,
    found.total === 0 ? nothing : showMore(entries.length, found.total),
    !found.approximate,
  );
}

export async function facts() {
  const tally = el("span", { role: "status" });
  const body = el("div", "fills");
  const show = filler(body);
  const update = () => show(() => results(tally));
  const [{ agents }] = await Promise.all([read("summary"), update()]);
  return [heading("Facts", tally, addButton()), filters(agents, update), body];
}
