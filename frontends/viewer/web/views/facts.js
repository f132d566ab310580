import { read } from "../api.js";
import { el, filler } from "../dom.js";
import { empty, factMeta, heading, searchBox, showMore } from "../parts.js";
import { amend, link, route } from "../route.js";
import { split } from "../split.js";
import { counted, sentence, spaced } from "../words.js";
import { factDetail } from "./fact.js";

const scopes = ["project", "user", "project_private", "file", "folder", "tool", "machine"];
const kinds = ["rule", "fix", "command", "decision", "environment", "finding", "task", "code"];
const filterKeys = ["q", "scope", "kind", "strength", "agent", "stale", "conflict"];

/**
 * @param {string[]} agents
 * @param {() => unknown} changed
 */
function filters(agents, changed) {
  const { query } = route();
  const set = (/** @type {string} */ key, /** @type {string} */ value) => {
    amend({ [key]: value, id: "", limit: "" });
    changed();
  };
  const menu = (/** @type {string} */ key, /** @type {string[]} */ values, describe = spaced) => {
    const options = values.map((value) => el("option", { value, selected: query[key] === value }, describe(value)));
    /** @type {HTMLSelectElement} */
    const select = el(
      "select",
      { "aria-label": `Filter by ${key}`, onchange: () => set(key, select.value) },
      el("option", { value: "" }, `Any ${key}`),
      options,
    );
    return select;
  };
  const tick = (/** @type {string} */ key, /** @type {string} */ label) => {
    /** @type {HTMLInputElement} */
    const box = el("input", {
      type: "checkbox",
      checked: Boolean(query[key]),
      onchange: () => set(key, box.checked ? "1" : ""),
    });
    return el("label", "tick", box, label);
  };
  return el(
    "div",
    { class: "filters", role: "search" },
    searchBox("Search the facts", changed),
    menu("scope", scopes),
    menu("kind", kinds),
    menu("strength", ["2", "3", "4", "5"], (least) => (least === "5" ? "Strength 5" : `Strength ${least}+`)),
    menu("agent", agents, String),
    tick("stale", "Stale"),
    tick("conflict", "In conflict"),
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
    content: [el("span", "text", sentence(fact.text, query.q)), factMeta(fact)],
  }));
  return split("Facts", entries, factDetail, found.total === 0 ? nothing : showMore(entries.length, found.total));
}

export async function facts() {
  const tally = el("span", { role: "status" });
  const body = el("div", "fills");
  const show = filler(body);
  const update = () => show(() => results(tally));
  const [{ agents }] = await Promise.all([read("summary"), update()]);
  return [heading("Facts", tally), filters(agents, update), body];
}
