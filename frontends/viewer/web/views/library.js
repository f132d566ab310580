// Notes, decisions and features.

import { read } from "../api.js";
import { el, filler } from "../dom.js";
import { badge, commitLink, empty, factMeta, heading, panel, searchBox, showMore, table } from "../parts.js";
import { link, route } from "../route.js";
import { split } from "../split.js";
import { counted, prose, sentence, spaced, when } from "../words.js";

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
  const detailOf = (/** @type {string} */ id) => {
    const note = found.find((each) => each.id === id);
    if (!note) return empty("That note is not in this list", "Search for it, or choose another.");
    return [
      el("h2", "statement", note.title),
      noteMeta(note),
      el("div", "part", prose(note.body)),
      el(
        "p",
        "meta part",
        note.tags.map((tag) => badge(tag)),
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

export async function notes() {
  const body = el("div", "fills wide-detail");
  const show = filler(body);
  await show(noteResults);
  return [
    heading(
      "Notes",
      "What does not fit one line",
      searchBox("Search the notes", () => show(noteResults)),
    ),
    body,
  ];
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

export async function decisions() {
  const { decisions: made, anti_patterns: traps } = await read("lessons");
  return [
    heading("Decisions", "What was chosen and why, and what not to try again"),
    el(
      "div",
      "columns",
      panel(
        "Decisions",
        made.length,
        made.length > 0
          ? made.map(lessonRow)
          : empty("None yet", "Dreams find them in sessions, and `gitmem add-decision` records one."),
      ),
      panel(
        "Anti-patterns",
        traps.length,
        traps.length > 0
          ? traps.map(lessonRow)
          : empty("None yet", "A reverted commit becomes one, and `gitmem add-anti` records one."),
      ),
    ),
  ];
}

export async function features() {
  const built = await read("features");
  const rows = built.map(({ title, status, why, commit }) => [
    [sentence(title), why && el("div", "hint", why)],
    badge(status, status === "active" ? "good" : "warn"),
    commit.files.map((id) => [el("a", { class: "hash", href: link("graph", { kind: "file", id }) }, id), " "]),
    commitLink(commit),
    when(commit.time),
  ]);
  return [
    heading("Features", `${counted(built.length, "feature")} in the project's commits`),
    built.length > 0
      ? table(["Feature", "Status", "Files", "Commit", "Added"], rows)
      : empty("No features yet", "`gitmem ingest log` reads the project's history."),
  ];
}
