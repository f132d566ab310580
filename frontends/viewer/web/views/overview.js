import { read } from "../api.js";
import { growthChart, useChart } from "../charts.js";
import { addButton, dreamButton } from "../choices.js";
import { el, filler } from "../dom.js";
import { badge, empty, factLink, heading, panel } from "../parts.js";
import { link, route } from "../route.js";
import { counted, healthNames, sentence, times } from "../words.js";
import { inboxBadge } from "./inbox.js";

/**
 * @param {string} href
 * @param {number} figure
 * @param {string} label
 * @param {string} remark
 */
function tile(href, figure, label, remark, tone = "") {
  return el(
    "a",
    { class: `tile ${tone}`, href },
    el("span", "label", label),
    el("strong", "", figure.toLocaleString("en")),
    el("span", "hint", remark),
  );
}

/** @param {[string, Metric]} metric */
function metricTile([kind, { count: part, total: whole, meaning, advice }]) {
  return el(
    "a",
    { class: advice ? "metric warn" : "metric", href: link("facts", { health: kind }) },
    el("span", "label", healthNames[kind] ?? kind, advice && badge("needs a look", "warn")),
    el("meter", { value: part, max: whole || 1, "aria-label": meaning }),
    el("span", "hint", `${part.toLocaleString("en")} of ${whole.toLocaleString("en")} ${meaning}`),
    advice && el("span", "advice", sentence(advice)),
  );
}

/** It reads every fact, so the rest of the view does not wait for it. */
function health() {
  const metrics = el("div", "metrics");
  filler(metrics)(async () => Object.entries((await read("health")).metrics).map(metricTile));
  return panel("Health", "", metrics);
}

/** @param {Answers["inbox"]} waiting */
function needsYourWord({ items, total }) {
  const rows = items
    .slice(0, 3)
    .map((item) =>
      el(
        "a",
        { class: "row inline", href: link("inbox", { id: item.id }), "data-row": true },
        inboxBadge(item.kind),
        el("span", "text", sentence(item.title)),
      ),
    );
  return panel(
    "Needs your word",
    total > 0 && el("a", { href: link("inbox") }, "Open the inbox"),
    total > 0 ? rows : empty("Nothing waits", "Conflicts, drafts and stale facts show here."),
  );
}

/** @param {Answers["overview"]["helped"]} helped */
function usedMost(helped) {
  const rows = helped
    .slice(0, 4)
    .map(({ fact, said, used }) =>
      factLink(fact, el("span", "meta", used > 0 && badge(`used ${times(used)}`, "good"), `said ${times(said)}`)),
    );
  return panel(
    "Used and said most",
    el("a", { href: link("audit") }, "All that was said"),
    rows.length > 0 ? rows : empty("Nothing has been said yet", "`gitmem setup` connects your agents."),
  );
}

export async function overview() {
  const [{ week, days, learned, helped }, waiting] = await Promise.all([read("overview"), read("inbox")]);
  const head = heading(
    route().project,
    `${counted(week.facts, "fact")} that your agents can be told`,
    addButton(),
    dreamButton(),
  );
  if (week.facts === 0 && waiting.total === 0) {
    const advice =
      "`gitmem setup` connects your agents, and gitmem then learns as they work. “Dream now” reads the sessions that they have had here already, and `gitmem remember` saves a fact.";
    return [head, empty("Nothing has been learned here yet", advice)];
  }
  const legend = el("span", "legend", el("i", "said"), "said", el("i", "used"), "used");
  return [
    head,
    el(
      "div",
      "tiles",
      tile(link("facts", { since: week.day }), week.learned, "Learned", "in the last 7 days"),
      tile(link("audit", { since: week.day }), week.said, "Said to agents", "in the last 7 days"),
      tile(link("audit", { of: "uses", since: week.day }), week.used, "Used by agents", "in the last 7 days"),
      tile(
        link("inbox"),
        waiting.total,
        "Needs your word",
        waiting.total > 0 ? "one key each" : "all settled",
        waiting.total > 0 ? "warn" : "",
      ),
    ),
    el("div", "columns", panel("Growth", "facts known", growthChart(days)), panel("Use", legend, useChart(days))),
    el(
      "div",
      "columns",
      panel(
        "Learned lately",
        el("a", { href: link("facts") }, "All facts"),
        learned.map((fact) => factLink(fact)),
      ),
      el("div", "stack", needsYourWord(waiting), usedMost(helped)),
    ),
    health(),
  ];
}
