import { read } from "../api.js";
import { choiceButtons } from "../choices.js";
import { el } from "../dom.js";
import { empty, heading, switcher } from "../parts.js";
import { link, route } from "../route.js";
import { counted, sentence, shortDate, when } from "../words.js";

const statuses = { open: "Open", blocked: "Blocked", resolved: "Resolved", abandoned: "Abandoned" };

/** @param {FactCard} fact */
function taskLink(fact) {
  return el("a", { href: link("facts", { id: fact.id }) }, sentence(fact.text.replace(/^Open( task)?: /, "")));
}

/** @param {Task[]} all */
function board(all) {
  const card = (/** @type {Task} */ { fact, choices }) =>
    el(
      "article",
      { class: "card", "data-row": true, "data-id": fact.id, tabindex: 0 },
      taskLink(fact),
      el("span", "meta", el("span", "", fact.agent), when(fact.created)),
      choiceButtons(choices.filter((choice) => choice.act.what.endsWith("-task"))),
    );
  return el(
    "div",
    "board",
    Object.entries(statuses).map(([status, title]) => {
      const own = all.filter((task) => task.fact.task === status);
      return el("section", status, el("h2", "", el("i", "dot"), title, el("span", "hint", own.length)), own.map(card));
    }),
  );
}

/** @param {Task[]} all */
function timeline(all) {
  const end = Date.now();
  const start = Math.min(...all.map((task) => Date.parse(task.fact.created)), end - 86_400_000);
  const share = (/** @type {number} */ time) => `${(100 * (Math.min(time, end) - start)) / (end - start)}%`;
  const rows = [...all].reverse().map(({ fact }) => {
    const isOpen = fact.task === "open" || fact.task === "blocked";
    const [from, to] = [Date.parse(fact.created), isOpen ? end : Date.parse(fact.changed)];
    const label = `${fact.task}, ${shortDate(from)} to ${isOpen ? "now" : shortDate(to)}`;
    const bar = el("span", { class: "bar", role: "img", "aria-label": label, title: label });
    bar.style.left = `min(${share(from)}, 100% - 10px)`;
    bar.style.width = `calc(${share(to)} - ${share(from)})`;
    return el(
      "li",
      fact.task ?? "",
      taskLink(fact),
      el("span", "meta", el("i", "dot"), fact.task),
      el("span", "track", bar),
    );
  });
  const ticks = [start, (start + end) / 2].map((time) => el("span", "", shortDate(time)));
  return el(
    "ol",
    "panel gantt",
    el("li", "axis", el("span"), el("span"), el("span", "ticks", ticks, el("span", "", "Now"))),
    rows,
  );
}

export async function tasks() {
  const all = await read("tasks");
  const open = all.filter(({ fact }) => fact.task === "open" || fact.task === "blocked").length;
  const head = heading(
    "Tasks",
    `${counted(open, "task")} that the next session will hear of`,
    switcher("as", { board: "Board", timeline: "Timeline" }),
  );
  if (all.length === 0)
    return [
      head,
      empty("No tasks", "Work that a session leaves open shows here. `gitmem remember --kind task` adds one."),
    ];
  return [head, route().query.as === "timeline" ? timeline(all) : board(all)];
}
