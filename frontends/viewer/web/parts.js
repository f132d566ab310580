// The pieces that several views are made of.

import { el, filler } from "./dom.js";
import { amend, link, linkWith, noRow, route } from "./route.js";
import { healthNames, sentence, shortDate, spaced, when } from "./words.js";

const strengths = [
  "incidental",
  "inferred",
  "stated, or seen to work",
  "read from code, or corroborated",
  "a person's word",
];

/**
 * @param {string} text
 * @param {"" | "good" | "warn" | "bad" | "accent"} [tone]
 */
export function badge(text, tone = "") {
  return el("span", `badge ${tone}`, text);
}

/** @param {number} strength */
export function strengthInWords(strength) {
  return `${strength} of 5: ${strengths[strength - 1] ?? "unusual"}`;
}

/** @param {number} strength */
function strengthMeter(strength) {
  const label = `Strength ${strengthInWords(strength)}`;
  const bars = strengths.map((_, n) => el("i", n < strength ? "on" : ""));
  return el("span", { class: "strength", role: "img", "aria-label": label, title: label }, bars);
}

/** @param {FactCard} fact */
export function factMeta(fact) {
  return el(
    "span",
    "meta",
    strengthMeter(fact.strength),
    fact.kind && el("span", `kind ${fact.kind}`, fact.kind),
    fact.in_conflict && badge("conflict", "bad"),
    fact.stale && badge("stale", "warn"),
    fact.standing !== "active" && badge(fact.standing, "warn"),
    fact.principle && badge("principle", "accent"),
    fact.task && badge(fact.task),
    fact.scope !== "project" && badge(fact.scope === "user" ? "all projects" : spaced(fact.scope), "accent"),
    el("span", "", fact.agent),
    when(fact.created),
    fact.worded !== fact.created && el("span", "", "reworded ", when(fact.worded)),
  );
}

/**
 * @param {FactCard} fact
 * @param {Child} [below]
 */
export function factLink(fact, below = factMeta(fact)) {
  const href = link("facts", { id: fact.id });
  return el("a", { class: "row", href, "data-row": true }, el("span", "text", sentence(fact.text)), below);
}

/**
 * @param {string} title
 * @param {Child} lede
 * @param {...Child} tools
 */
export function heading(title, lede, ...tools) {
  return el("header", "heading", el("div", "", el("h1", "", title), el("p", "", lede)), el("div", "tools", tools));
}

/**
 * @param {string} title
 * @param {Child} aside
 * @param {...Child} content
 */
export function panel(title, aside, ...content) {
  return el("section", "panel", el("header", "", el("h2", "", title), el("span", "aside", aside)), content);
}

/**
 * @param {string} title
 * @param {string} advice What to do, with commands in backticks.
 * @param {...Child} more
 */
export function empty(title, advice, ...more) {
  return el("div", "empty", el("strong", "", title), el("p", "", sentence(advice)), more);
}

/**
 * @param {string[]} columns
 * @param {Child[][]} rows
 * @param {string[]} [ids] Of the rows.
 */
export function table(columns, rows, ids = []) {
  return el(
    "div",
    { class: "panel scrolls", tabindex: 0 },
    el(
      "table",
      "",
      el(
        "thead",
        "",
        el(
          "tr",
          "",
          columns.map((name) => el("th", { scope: "col" }, name)),
        ),
      ),
      el(
        "tbody",
        "",
        rows.map((cells, row) =>
          el(
            "tr",
            { "data-row": true, "data-id": ids[row], tabindex: -1 },
            cells.map((cell, n) => el("td", { "data-column": columns[n] }, el("div", "", cell))),
          ),
        ),
      ),
    ),
  );
}

/**
 * Links that set one key of the address. The first is the default.
 * @param {string} key
 * @param {Record<string, string>} labels By value.
 * @param {Query} [also] What else they set.
 */
export function switcher(key, labels, also = {}) {
  const current = route().query[key] ?? Object.keys(labels)[0];
  const links = Object.entries(labels).map(([value, label]) =>
    el("a", { href: linkWith({ ...also, [key]: value }), "aria-current": value === current && "true" }, label),
  );
  return el("nav", { class: "switcher", "aria-label": "Show" }, links);
}

/**
 * Keeps its words in the address as `q`.
 * @param {string} label
 * @param {() => unknown} changed
 */
export function searchBox(label, changed) {
  const box = el("input", {
    type: "search",
    class: "search",
    "aria-label": label,
    placeholder: label,
    value: route().query.q,
    autocomplete: "off",
    oninput: () => {
      amend({ ...noRow, q: box.value, limit: "" });
      changed();
    },
  });
  return box;
}

/**
 * A view whose body follows the words in its search box.
 * @param {string} title
 * @param {string} lede
 * @param {string} look The body's class.
 * @param {() => Promise<Child>} results
 */
export async function searchable(title, lede, look, results) {
  const body = el("div", look);
  const show = filler(body);
  await show(results);
  return [
    heading(
      title,
      lede,
      searchBox(`Search the ${title.toLowerCase()}`, () => show(results)),
    ),
    body,
  ];
}

/**
 * Keeps its value in the address.
 * @param {string} key
 * @param {string[]} values
 * @param {() => unknown} changed
 */
export function filterMenu(key, values, changed, describe = spaced) {
  const options = values.map((value) =>
    el("option", { value, selected: route().query[key] === value }, describe(value)),
  );
  const onchange = () => {
    amend({ ...noRow, [key]: select.value, limit: "" });
    changed();
  };
  /** @type {HTMLSelectElement} */
  const select = el(
    "select",
    { "aria-label": `Filter by ${key}`, onchange },
    el("option", { value: "" }, `Any ${key}`),
    options,
  );
  return select;
}

/** The filters that only a link sets, each as a link that clears it. */
export function filterChips() {
  const { since, health, session } = route().query;
  const labels = {
    since: since && `Since ${shortDate(since, "UTC")}`,
    health: health && (healthNames[health] ?? health),
    session: session && "One session",
  };
  return Object.entries(labels).map(
    ([key, label]) =>
      label &&
      el(
        "a",
        { class: "button chip", href: linkWith({ ...noRow, [key]: "" }), title: "Remove this filter" },
        label,
        " ×",
      ),
  );
}

/**
 * A link that asks for a longer list, if there is more.
 * @param {number} shown
 * @param {number} total
 */
export function showMore(shown, total) {
  const longest = 1000;
  if (shown >= total) return null;
  if (shown >= longest) return el("p", "more", `The first ${longest} are shown.`);
  return el("a", { class: "more", href: linkWith({ limit: shown * 2 }) }, "Show more");
}

/** @param {DiffLine[]} lines */
export function diff(lines) {
  const signs = { added: "+", removed: "−", changed: "~", held: "?" };
  return el(
    "ul",
    "diff",
    lines.map(({ mark, id, text, remark }) =>
      el(
        "li",
        mark,
        el("span", { class: "sign", role: "img", "aria-label": mark }, signs[mark]),
        id ? el("a", { href: link("facts", { id }) }, sentence(text)) : el("span", "", sentence(text)),
        el("span", "remark", remark),
      ),
    ),
  );
}

/** @param {CommitCard} commit */
export function commitLink(commit) {
  return el("a", { class: "hash", href: link("graph", { kind: "commit", id: commit.hash }) }, commit.hash.slice(0, 7));
}
