// One line for each file of pipeline/capture/readers/, which defines `const reader ID_reader`.
// The name is also that of the agent's row in config/clients.cpp.
GITMEM_AGENT(claude_code, "claude-code")
GITMEM_AGENT(codex, "codex")
GITMEM_AGENT(gemini, "gemini")
GITMEM_AGENT(copilot, "copilot")
GITMEM_AGENT(opencode, "opencode")
GITMEM_AGENT(amp, "amp")
GITMEM_AGENT(cursor, "cursor")
GITMEM_AGENT(aider, "aider")
