// Notes, decisions and features.

import { read } from "../api.js";
import { el } from "../dom.js";
import { prose } from "../markdown.js";
import { badge, commitLink, empty, factMeta, panel, searchable, showMore, table } from "../parts.js";
import { link, route } from "../route.js";
import { split } from "../split.js";
import { sentence, spaced, when } from "../words.js";

const mostFiles = 4;

/** @param {Note} note */
function noteMeta({ kind, status, local, source, updated }) {
  return el(
    "span",
    "meta",
    badge(spaced(kind), "accent"),
    status && badge(spaced(status)),
    local && badge("private"),
    source && el("span", "", source),
    when(updated),
  );
}

async function noteResults() {
  const { q = "", limit = "" } = route().query;
  const { notes: found, total } = await read("notes", { q, limit });
  const detailOf = async (/** @type {string} */ id) => {
    const { note, markdown } = await read("note", { id });
    return [
      el("h2", "statement", sentence(note.title)),
      noteMeta(note),
      prose(markdown),
      el(
        "p",
        "meta part",
        note.tags.map((tag) => badge(spaced(tag))),
      ),
    ];
  };
  const entries = found.map((note) => ({
    id: note.id,
    content: [el("span", "text", sentence(note.title, q)), noteMeta(note)],
  }));
  const nothing = q
    ? empty("No note matches", "Try fewer words.")
    : empty(
        "No notes yet",
        "`gitmem learn` saves what a piece of work taught, and `gitmem import` brings in the project's documents.",
      );
  return split("Notes", entries, detailOf, total === 0 ? nothing : showMore(found.length, total));
}

export function notes() {
  return searchable("Notes", "What does not fit one line", "fills wide-detail", noteResults);
}

/** @param {Lesson} lesson */
function lessonRow({ fact, statement, rationale, weight }) {
  const meta = factMeta(fact);
  if (weight !== "medium") meta.append(badge(weight, weight === "low" ? "" : "warn"));
  return el(
    "a",
    { class: "row", href: link("facts", { id: fact.id }), "data-row": true },
    el("span", "text", sentence(statement)),
    rationale && el("span", "hint", sentence(rationale)),
    meta,
  );
}

/** @param {PickedOption} pick */
function pickRow({ question, answer, session, event, time }) {
  return el(
    "a",
    { class: "row", href: link("sessions", { id: session, event }), "data-row": true },
    el("span", "text hint", sentence(question)),
    el("span", "text", sentence(answer)),
    el("span", "meta", "your pick in a session", when(time)),
  );
}

async function lessons() {
  const { q = "" } = route().query;
  const { decisions: made, picks, anti_patterns: traps } = await read("lessons", { q });
  const column = (/** @type {string} */ title, /** @type {Child[]} */ rows, /** @type {string} */ advice) =>
    panel(
      title,
      rows.length,
      rows.length > 0 ? rows : q ? empty("None matches", "Try fewer words.") : empty("None yet", advice),
    );
  return [
    column(
      "Decisions",
      [...made.map(lessonRow), ...picks.map(pickRow)],
      "Dreams find them in sessions, and `gitmem add-decision` records one.",
    ),
    column("Anti-patterns", traps.map(lessonRow), "A reverted commit becomes one, and `gitmem add-anti` records one."),
  ];
}

export function decisions() {
  return searchable("Decisions", "What was chosen and why, and what not to try again", "columns", lessons);
}

async function builtFeatures() {
  const { q = "" } = route().query;
  const rows = (await read("features", { q })).map(({ title, status, why, commit }) => [
    [
      sentence(title, q),
      why && el("div", "hint", why),
      el(
        "div",
        "files",
        commit.files
          .slice(0, mostFiles)
          .map((id) =>
            el("a", { class: "hash", href: link("graph", { kind: "file", id }), title: id }, id.split("/").at(-1)),
          ),
        commit.files.length > mostFiles && el("span", "hint", "…"),
      ),
    ],
    badge(status, status === "active" ? "good" : "warn"),
    commitLink(commit),
    when(commit.time),
  ]);
  if (rows.length > 0) return table(["Feature", "Status", "Commit", "Added"], rows);
  return q
    ? empty("No feature matches", "Try fewer words.")
    : empty("No features yet", "`gitmem ingest log` reads the project's history.");
}

export function features() {
  return searchable("Features", "What the project's commits added, the newest first", "", builtFeatures);
}
