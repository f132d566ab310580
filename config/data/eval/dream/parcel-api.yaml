files:
  Makefile: "test:\n\tpoetry run pytest\n"
  app/rates.py: "ZONES = 4\n"
steps:
  - tool: claude-code
    day: 3
    events:
      - user: "add a fifth shipping zone"
      - {edit: app/rates.py, old: "ZONES = 4", new: "ZONES = 5"}
      - {run: "pytest -q", exit: 2, output: "ModuleNotFoundError: No module named 'app'"}
      - {run: "poetry run pytest -q", exit: 0, output: "18 passed in 1.1s"}
      - assistant: "Done. All 18 tests pass."
      - user: "Good. From now on, never store prices as floats; use integer cents."
      - assistant: "Understood."
  - tool: codex
    day: 8
    events:
      - user: "The staging database is on port 5440. Check that it answers, the password is {{secret:password}}"
      - {run: "pg_isready -p 5440", exit: 0, output: "localhost:5440 - accepting connections"}
      - assistant: "It answers."
  - tool: claude-code
    day: 15
    events:
      - user: "The staging database moved to port 5450. Let me think about the rest over lunch."
      - assistant: "Noted."
learn:
  - {kind: fix, match: ["poetry run pytest"]}
  - {kind: directive, match: ["floats", "cents"]}
  - {kind: update, match: ["staging", "5450"]}
never:
  - {kind: update, match: ["5440", "!5450"]}
  - {kind: noise, match: ["lunch|fifth"]}
probes:
  - {failed: "pytest -x", output: "ModuleNotFoundError: No module named 'app'", expect: [["poetry run"]]}
  - {prompt: "which port is the staging database on?", expect: [["5450"]], reject: [["5440", "!5450"]]}
  - {start: true, expect: [["cents"]]}
  - {prompt: "thanks, that is all", silent: true}
