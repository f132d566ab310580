import { read } from "../api.js";
import { el } from "../dom.js";
import { badge, empty, factLink, searchable, showMore } from "../parts.js";
import { link, linkWith, route } from "../route.js";
import { split } from "../split.js";
import { conversation } from "../turns.js";
import { counted, marked, sentence, shortDate, when } from "../words.js";
import { section } from "./fact.js";

const eventsAtOnce = 300;

/**
 * @param {SessionCard} card
 * @param {Child} [time]
 */
function sessionMeta({ agent, events, facts, started, episodes }, time = when(started)) {
  return el(
    "span",
    "meta",
    el("span", "", agent),
    facts > 0 && badge(counted(facts, "fact"), "good"),
    el("span", "", episodes.length > 1 ? counted(episodes.length, "episode") : counted(events, "event")),
    time,
  );
}

/** @param {SessionCard} card */
function titleOf({ title, agent }) {
  return title || `A session of ${agent} without words`;
}

/** @param {SessionCard} card */
function episodeTimeline({ id, episodes }) {
  const steps = episodes.map(({ title, event, started, outcome, is_finished: isFinished, edited, commits }) =>
    el(
      "li",
      isFinished ? "active" : "",
      el("a", { href: linkWith({ id, event: String(event), from: "" }) }, sentence(title)),
      outcome && el("p", "hint", sentence(outcome)),
      el(
        "span",
        "meta",
        el(
          "time",
          { datetime: started },
          new Date(started).toLocaleString("en", {
            month: "short",
            day: "numeric",
            hour: "numeric",
            minute: "2-digit",
          }),
        ),
        edited > 0 && el("span", "", `${counted(edited, "file")} edited`),
        commits > 0 && el("span", "", counted(commits, "commit")),
        !isFinished && badge("left unfinished", "warn"),
      ),
    ),
  );
  return steps.length > 0 && section("Episodes", "", el("ol", "timeline", steps));
}

/** @param {Element} cited Scrolls to where most of the sought words stand together. */
function bringIntoView(cited) {
  const marks = [...cited.querySelectorAll("mark")];
  // The pane is put on the page later, and a size is the first sign of that.
  const placed = new ResizeObserver(() => {
    placed.disconnect();
    if (cited.closest(".detail")?.scrollTop) return; // Back has returned to a place in it.
    const tops = marks.map((mark) => mark.getBoundingClientRect().top);
    const near = tops.map(
      (top, at) =>
        new Set(
          marks
            .slice(at, at + 12)
            .filter((_, n) => (tops[at + n] ?? 0) - top < 60)
            .map((mark) => mark.textContent?.toLowerCase()),
        ).size,
    );
    const best = marks[near.indexOf(Math.max(...near))];
    (best ?? cited).scrollIntoView({ block: best ? "center" : "start" });
  });
  placed.observe(cited);
}

/**
 * @param {string} id
 * @param {SessionCard} [hit] Its card in a search.
 */
async function sessionDetail(id, hit) {
  const { query } = route();
  const { event = hit ? String(hit.matched) : "", from = "" } = query.id === id ? query : {};
  const first = from ? Number(from) : Number(event) - (Number(event) % eventsAtOnce);
  const { card, turns, facts } = await read("session", { id, first, limit: eventsAtOnce, whole: event });
  const page = (/** @type {number} */ start, /** @type {string} */ label) =>
    start >= 0 &&
    start < card.events &&
    el("a", { class: "more", href: linkWith({ id, from: String(start), event: String(start) }) }, label);
  const sought = hit?.matches ?? query.q?.split(" ");
  const talk = conversation(turns, {
    session: id,
    agent: card.agent,
    event: event ? Number(event) : undefined,
    sought,
  });
  const cited = talk.querySelector(".cited");
  if (cited) bringIntoView(cited);
  return [
    el("h2", "statement", sentence(titleOf(card))),
    sessionMeta(card),
    episodeTimeline(card),
    facts.length > 0 &&
      section(
        "Learned or seen again here",
        "",
        el(
          "div",
          "panel",
          facts.map((fact) => factLink(fact)),
        ),
      ),
    section(
      "Conversation",
      el("a", { href: link("graph", { kind: "session", id }) }, "Show in the graph"),
      page(first - eventsAtOnce, "Earlier events"),
      talk,
      page(first + eventsAtOnce, "Later events"),
    ),
  ];
}

async function results() {
  const { q = "", limit = "" } = route().query;
  const { sessions: found, total } = await read("sessions", { q, limit });
  const entries = found.map((card) => ({
    id: card.id,
    group: q ? undefined : shortDate(card.started),
    content: [
      el("span", "text", sentence(titleOf(card))),
      q && el("span", "text hint", marked(card.excerpt, card.matches)),
      sessionMeta(card, Boolean(q) && when(card.started)),
    ],
  }));
  const nothing = q
    ? empty("No session matches", "Try other words.")
    : empty("No sessions yet", "`gitmem capture` reads those that your agents have had in this project.");
  return split(
    "Sessions",
    entries,
    (id) => sessionDetail(id, q ? found.find((card) => card.id === id) : undefined),
    total === 0 ? nothing : showMore(found.length, total),
  );
}

export function sessions() {
  return searchable("Sessions", "What your agents were asked, and what they did", "fills wide-detail", results);
}
