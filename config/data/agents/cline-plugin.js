let session = {};
let briefing;

const ask = (event, snapshot, fields = {}) =>
  hook(event, { ...session, agent_id: snapshot?.parentAgentId ? snapshot.agentId : undefined, ...fields });

const said = (answers) => {
  const appendContext = answers.flatMap((answer) => answer.additionalContext ?? []).join("\n");
  return appendContext ? { appendContext } : undefined;
};

// One call may run several commands or read several files, and gitmem is asked about each.
const inputsOf = (tool, input) => {
  const batch = [input?.commands ?? input?.files ?? input?.file_paths ?? input?.paths ?? input].flat();
  if (tool === "read_files") return batch.map((file) => ({ path: file?.path ?? file }));
  if (tool !== "run_commands") return [input];
  return batch.map((each) => ({ command: [each?.command ?? each?.cmd ?? each, ...(each?.args ?? [])].join(" ") }));
};

const typedIn = (messages) => {
  const text = messages.findLast(({ role }) => role === "user")?.content.map((part) => part.text ?? "").join("\n");
  return text?.match(/<user_input\b[^>]*>(.*)<\/user_input>/s)?.[1] ?? text;
};

export default {
  name: "gitmem",
  manifest: { capabilities: ["hooks", "rules"] },

  setup(api, context) {
    session = { cwd: context.cwd ?? context.workspaceInfo?.rootPath, session_id: context.session?.sessionId };
    // A rule is part of the system prompt, and so outlasts a compaction.
    const content = () => (briefing ??= ask("session-start", undefined, { source: "startup" }).additionalContext ?? "");
    api.registerRule({ id: "gitmem", content });
  },

  hooks: {
    beforeRun: ({ snapshot }) => said([ask("user-prompt-submit", snapshot, { prompt: typedIn(snapshot.messages) })]),

    beforeTool({ snapshot, toolCall: { toolName }, input }) {
      const answers = inputsOf(toolName, input).map((tool_input) =>
        ask("pre-tool-use", snapshot, { tool_name: toolName, tool_input }),
      );
      const refusal = answers.find((answer) => answer.permissionDecision === "deny");
      return refusal ? { skip: true, reason: refusal.permissionDecisionReason } : said(answers);
    },

    afterTool({ snapshot, toolCall: { toolName }, input, result }) {
      const outcomes = [result.output].flat();
      return said(
        inputsOf(toolName, input).map((tool_input, n) =>
          ask("post-tool-use", snapshot, {
            tool_name: toolName,
            tool_input,
            tool_response: { output: outcomes[n]?.result, exit_code: outcomes[n]?.success === false ? 1 : 0 },
          }),
        ),
      );
    },

    afterRun({ snapshot }) {
      if (!snapshot.parentAgentId) ask("stop", snapshot);
    },
  },
};
