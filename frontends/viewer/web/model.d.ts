// What the server sends, by the shapes in frontends/common. Times are ISO 8601.

type Action = {
  what: string;
  id: string;
  seen?: string;
  text?: string;
  repo?: string;
  title?: string;
  rival?: string;
  is_private?: boolean;
};
type Choice = { key: string; label: string; act: Action };
type Outcome = { message: string; undo: number | null; fact_id: string; failed: boolean };
type MarkdownStep = { kind: string; text: string };
type TaskStatus = "open" | "blocked" | "resolved" | "abandoned";

type FactCard = {
  id: string;
  text: string;
  kind: string | null;
  scope: string;
  topic: string;
  strength: number;
  agent: string;
  standing: "active" | "draft" | "quarantined" | "replaced";
  task: TaskStatus | null;
  created: string;
  worded: string;
  changed: string;
  seen: string;
  principle: boolean;
  stale: boolean;
  in_conflict: boolean;
};

type Turn = {
  number: number;
  time: string;
  role: "user" | "assistant" | "tool_use" | "tool_result";
  text: string;
  tool: string;
  target: string;
  call_id: string;
  exit_code: number | null;
  failed: boolean;
  sidechain: boolean;
  is_cut: boolean;
  /** Of an agent's reply. */
  markdown?: MarkdownStep[];
};

type EpisodeCard = {
  title: string;
  event: number;
  started: string;
  outcome: string;
  is_finished: boolean;
  edited: number;
  commits: number;
};

type SessionCard = {
  id: string;
  agent: string;
  started: string;
  events: number;
  facts: number;
  title: string;
  episodes: EpisodeCard[];
  excerpt: string;
  matches: string[];
  matched: number;
};

type Saying = {
  time: string;
  id: string;
  moment: string;
  agent: string;
  session: string;
  reason: string;
  source: string;
  tokens: number;
  text: string;
};
type AuditLine = { said: Saying; fact: FactCard | null };
type AuditedSession = { session: string; stored_id: string; title: string; lines: AuditLine[] };

type CommitCard = { hash: string; subject: string; author: string; time: string; files: string[] };
type Passage = { session: string; agent: string; time: string; event: number; quote: string; around: Turn[] };
type CodeExcerpt = {
  path: string;
  line: number | null;
  snippet: string;
  state: "fresh" | "moved" | "changed" | "gone" | "unchecked";
  now: { line: number; text: string; is_successor: boolean } | null;
};

type FactDetail = {
  fact: FactCard;
  file: string;
  verified: string;
  last_verified: string | null;
  corroborated_by: string[];
  triggers: string[];
  guard: string;
  passages: Passage[];
  code: CodeExcerpt | null;
  commits: CommitCard[];
  timeline: FactCard[];
  rivals: FactCard[];
  said: Saying[];
  times_said: number;
  sessions_used: number;
  choices: Choice[];
};

type DiffLine = { mark: "added" | "removed" | "changed" | "held"; id: string; text: string; remark: string };
type Dream = {
  id: string;
  time: string;
  summary: string;
  sessions: string[];
  lines: DiffLine[];
  more_lines: number;
  choices: Choice[];
};
type Lane = { project: string; step: string; waiting: number; last_result: string; failed: boolean };
type Pipeline = { has_daemon: boolean; steps: string[]; lanes: Lane[] };

type InboxItem = {
  kind: "conflict" | "proposal" | "stale" | "draft" | "quarantine" | "gap" | "lint";
  id: string;
  title: string;
  reason: string;
  time: string | null;
  facts: FactCard[];
  markdown: MarkdownStep[];
  choices: Choice[];
  diff: DiffLine[];
};

type Day = { day: string; facts: number; learned: number; said: number; used: number };
type Metric = { count: number; total: number; meaning: string; advice: string | null };
type Task = { fact: FactCard; choices: Choice[] };
type Lesson = { fact: FactCard; statement: string; rationale: string; weight: string };
type PickedOption = { question: string; answer: string; session: string; event: number; time: string };
type Note = {
  id: string;
  kind: string;
  title: string;
  source: string;
  status: string;
  tags: string[];
  updated: string;
  local: boolean;
};
type Grave = {
  id: string;
  text: string;
  reason: string;
  author: string;
  created: string;
  expires: string | null;
  choices: Choice[];
};
type Topic = {
  topic: string;
  facts: number;
  fragile: number;
  average_strength: number;
  gap_signals: number;
  newest: string | null;
  hotspot: boolean;
  gap: boolean;
};
type GovernanceEvent = {
  time: string;
  event: string;
  proposal: string;
  action: string;
  reviewer: string;
  reason: string;
};
type Verdict = { fact_id: string; text: string; reason: string; score: number; omission: string | null };
type GraphNode = { kind: "project" | "fact" | "file" | "commit" | "session"; id: string; label: string };
type Graph = { nodes: GraphNode[]; edges: { from: number; to: number; relation: string }[]; is_cut: boolean };

/** The answer to `GET api/NAME`, by name. */
type Answers = {
  projects: { first: string; projects: { slug: string; facts: number | null }[] };
  pulse: { version: string; pipeline: Pipeline };
  summary: { waiting: number; agents: string[]; for_agent: boolean };
  overview: { week: Day; days: Day[]; learned: FactCard[]; helped: { fact: FactCard; said: number; used: number }[] };
  health: { metrics: Record<string, Metric> };
  facts: { facts: FactCard[]; total: number; approximate: boolean };
  fact: FactDetail;
  inbox: { items: InboxItem[]; total: number };
  sessions: { sessions: SessionCard[]; total: number };
  session: { card: SessionCard; turns: Turn[]; facts: FactCard[] };
  tasks: Task[];
  notes: { notes: Note[]; total: number };
  note: { note: Note; markdown: MarkdownStep[] };
  lessons: { picks: PickedOption[]; decisions: Lesson[]; anti_patterns: Lesson[] };
  features: { title: string; status: string; why: string; commit: CommitCard }[];
  tombstones: Grave[];
  manifest: Topic[];
  conventions: { file: string; markdown: MarkdownStep[] };
  audit: { sessions: AuditedSession[]; total: number; agents: string[]; moments: string[] };
  opening: {
    lines: { id: string; text: string; reason: string; fact: FactCard | null; choices: Choice[] }[];
    tokens: number;
  };
  nodes: GraphNode[];
  governance: GovernanceEvent[];
  dreams: { dreams: Dream[]; total: number };
  rehearsal: { content: string; said: Verdict[]; near_misses: Verdict[] };
  graph: Graph;
};

type Query = Record<string, string | number>;
/** What is false, null or undefined is left out, so that a child can be conditional. */
type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>;

/** D3 is a classic script, which the graph loads when it is first shown. */
declare const d3: typeof import("d3");
