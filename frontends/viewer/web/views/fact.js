// One fact, with all that speaks for it.

import { read } from "../api.js";
import { choiceButtons } from "../choices.js";
import { el } from "../dom.js";
import { badge, commitLink, factLink, factMeta, strengthInWords } from "../parts.js";
import { link } from "../route.js";
import { excerpt } from "../turns.js";
import { counted, momentInWords, reasonInWords, sentence, spaced, times, when } from "../words.js";

const codeStates = /** @type {const} */ ({
  fresh: ["still agrees", "good"],
  moved: ["agrees, in another place", "good"],
  changed: ["has changed", "warn"],
  gone: ["is gone", "warn"],
  unchecked: ["cannot be checked", ""],
});

/**
 * @param {string} title
 * @param {Child} aside
 * @param {...Child} content
 */
export function section(title, aside, ...content) {
  return el("section", "part", el("header", "", el("h3", "", title), el("span", "aside", aside)), content);
}

/** @param {Passage} passage */
function quotation(passage) {
  const { session, agent, time, event, around } = passage;
  if (around.length === 0)
    return section(
      "Evidence",
      when(time),
      el("p", "hint", `From a session of ${agent} that this project does not hold.`),
    );
  const whole = el("a", { href: link("sessions", { id: session, event }) }, "Whole session");
  return section("Evidence", [when(time), whole], excerpt(around, { session, agent, event, sought: [passage.quote] }));
}

/** @param {CodeExcerpt} code */
function anchor({ path, line, snippet, state, now }) {
  const [verdict, tone] = codeStates[state];
  const file = el(
    "a",
    { class: "hash", href: link("graph", { kind: "file", id: path }) },
    line ? `${path}:${line}` : path,
  );
  const version = (/** @type {string} */ caption, /** @type {string} */ text) =>
    el("figure", "", el("figcaption", "hint", caption), el("pre", "", text));
  const code = now
    ? el(
        "div",
        "versions",
        version("It was", snippet),
        version(
          now.is_successor ? `It is now, on line ${now.line}` : `In its place now, from line ${now.line}`,
          now.text,
        ),
      )
    : snippet && el("pre", "", snippet);
  return section("Code", [file, badge(verdict, tone)], code);
}

/** @param {FactDetail} detail */
export function evidence({ passages, code }) {
  return [code && anchor(code), passages.map(quotation)];
}

/** @param {FactDetail} detail */
function timeline({ timeline: wordings, fact }) {
  const steps = wordings.map((each) =>
    el(
      "li",
      each.standing,
      el(
        "a",
        { href: link("facts", { id: each.id }), "aria-current": each.id === fact.id && "true" },
        sentence(each.text),
      ),
      el(
        "span",
        "meta",
        each.standing === "active" ? "holds now" : each.standing,
        el("span", "", each.agent),
        when(each.worded),
      ),
    ),
  );
  return wordings.length > 1 && section("Timeline", "", el("ol", "timeline", steps));
}

/** @param {FactDetail} detail */
function sayings({ fact, said, times_said: count, sessions_used: used }) {
  if (count === 0) return section("Said", "", el("p", "hint", "No agent has been told this yet."));
  const rows = said.map(({ time, agent, moment, reason, text }) =>
    el(
      "li",
      "",
      el("span", "", `To ${agent || "an agent"}, ${momentInWords(moment)}`),
      el(
        "span",
        "hint",
        (text ? text !== fact.text : Date.parse(time) < Date.parse(fact.worded)) && [badge("in earlier words"), " "],
        reasonInWords(reason),
      ),
      when(time),
    ),
  );
  return section(
    "Said",
    [times(count), used > 0 && `, and used in ${counted(used, "session")}`],
    el("ul", "lines", rows),
  );
}

/** @param {FactDetail} detail */
function particulars({ fact, file, verified, last_verified: checked, corroborated_by: others, triggers, guard }) {
  /** @type {[string, Child][]} */
  const rows = [
    ["Strength", strengthInWords(fact.strength)],
    ["Verification", [spaced(verified), checked && [", last checked ", when(checked)]]],
    ["Also seen by", others.join(", ")],
    ["Comes up with", triggers.length > 0 && triggers.map((each) => [el("code", "", each), " "])],
    ["Refuses", guard && el("code", "", guard)],
    ["File", el("code", "", file)],
    ["Id", el("code", "", fact.id)],
  ];
  const graph = el("a", { href: link("graph", { kind: "fact", id: fact.id }) }, "Show in the graph");
  return section(
    "Details",
    graph,
    el(
      "dl",
      "",
      rows.map(([name, value]) => value && [el("dt", "", name), el("dd", "", value)]),
    ),
  );
}

/** @param {string} id */
export async function factDetail(id) {
  const detail = await read("fact", { id });
  const { fact, rivals, commits, choices } = detail;
  const commitRows = commits.map((commit) =>
    el("li", "", el("span", "", commitLink(commit), " ", commit.subject), when(commit.time)),
  );
  return [
    el("h2", "statement", sentence(fact.text)),
    factMeta(fact),
    choiceButtons(choices),
    rivals.length > 0 &&
      section(
        "Contradicted by",
        "",
        el(
          "div",
          "panel rivals",
          rivals.map((rival) => factLink(rival)),
        ),
      ),
    evidence(detail),
    timeline(detail),
    commits.length > 0 && section("Commits", "", el("ul", "lines", commitRows)),
    sayings(detail),
    particulars(detail),
  ];
}
