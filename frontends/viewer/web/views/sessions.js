import { read } from "../api.js";
import { el, filler } from "../dom.js";
import { badge, empty, factLink, heading, searchBox, showMore } from "../parts.js";
import { link, linkWith, route } from "../route.js";
import { split } from "../split.js";
import { conversation } from "../turns.js";
import { counted, sentence, when } from "../words.js";
import { section } from "./fact.js";

const eventsAtOnce = 300;

/** @param {SessionCard} card */
function sessionMeta({ agent, events, facts, started }) {
  return el(
    "span",
    "meta",
    el("span", "", agent),
    facts > 0 && badge(counted(facts, "fact"), "good"),
    el("span", "", counted(events, "event")),
    when(started),
  );
}

/** @param {string} id */
async function sessionDetail(id) {
  const { event = "", from = "" } = route().query;
  const first = from ? Number(from) : Number(event) - (Number(event) % eventsAtOnce);
  const { card, turns, facts } = await read("session", { id, first, limit: eventsAtOnce });
  const page = (/** @type {number} */ start, /** @type {string} */ label) =>
    start >= 0 && start < card.events && el("a", { class: "more", href: linkWith({ id, from: String(start) }) }, label);
  const talk = conversation(turns, card.agent, event ? { event: Number(event), quote: "" } : undefined);
  const cited = talk.querySelector(".cited");
  if (cited) {
    // The pane is put on the page later, and a size is the first sign of that.
    const placed = new ResizeObserver(() => {
      cited.scrollIntoView({ block: "center" });
      placed.disconnect();
    });
    placed.observe(cited);
  }
  return [
    el("h2", "statement", sentence(card.title || card.id)),
    sessionMeta(card),
    facts.length > 0 &&
      section(
        "Learned here",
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
    query: { event: q ? card.matched : "", from: "" },
    content: [el("span", "text", sentence(card.title || card.id, q)), sessionMeta(card)],
  }));
  const nothing = q
    ? empty("No session matches", "Try other words.")
    : empty("No sessions yet", "`gitmem capture` reads those that your agents have had in this project.");
  return split("Sessions", entries, sessionDetail, total === 0 ? nothing : showMore(found.length, total));
}

export async function sessions() {
  const body = el("div", "fills wide-detail");
  const show = filler(body);
  await show(results);
  return [
    heading(
      "Sessions",
      "What your agents were asked, and what they did",
      searchBox("Search the sessions", () => show(results)),
    ),
    body,
  ];
}
