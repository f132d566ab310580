const textOf = (content) => content.map((block) => block.text ?? "").join("\n");

export default function (pi) {
  let briefing;

  const ask = (event, context, fields = {}) =>
    hook(event, {
      cwd: context.cwd,
      session_id: context.sessionManager.getSessionId(),
      transcript_path: context.sessionManager.getSessionFile(),
      attended: context.hasUI,
      ...fields,
    });
  const brief = (context, source) => {
    briefing = ask("session-start", context, { source }).additionalContext;
  };

  pi.on("session_start", (_, context) => {
    // pi's log does not say whether a script ran it.
    if (!context.hasUI) pi.appendEntry("gitmem", { headless: true });
    brief(context, "startup");
  });
  pi.on("session_compact", (_, context) => brief(context, "compact"));

  // The system prompt is built anew for every prompt, and so outlasts a compaction.
  pi.on("before_agent_start", ({ prompt, systemPrompt }, context) => {
    const content = ask("user-prompt-submit", context, { prompt }).additionalContext;
    return {
      systemPrompt: briefing ? `${systemPrompt}\n\n${briefing}` : undefined,
      message: content ? { customType: "gitmem", content, display: false } : undefined,
    };
  });

  pi.on("tool_call", ({ toolName, input }, context) => {
    const answer = ask("pre-tool-use", context, { tool_name: toolName, tool_input: input });
    if (answer.permissionDecision === "deny") return { block: true, reason: answer.permissionDecisionReason };
  });

  pi.on("tool_result", ({ toolName, input, content, structuredContent, isError }, context) => {
    const text = ask("post-tool-use", context, {
      tool_name: toolName,
      tool_input: input,
      tool_response: { output: textOf(content), exit_code: isError ? 1 : 0 },
    }).additionalContext;
    if (text) return { content: [...content, { type: "text", text }], structuredContent };
  });

  pi.on("agent_end", (_, context) => void ask("stop", context));
  pi.on("session_shutdown", (_, context) => void ask("session-end", context));
}
