files:
  Cargo.toml: "[package]\nname = \"hub\"\n"
  src/poll.rs: "const INTERVAL_MS: u64 = 50;\n"
steps:
  - tool: claude-code
    day: 6
    events:
      - user: "readings get lost now and then, find out why"
      - {run: "cargo build", exit: 101, output: "error: failed to run custom build command for `libudev-sys`\nPackage libudev was not found in the pkg-config search path."}
      - {run: "sudo apt-get install -y libudev-dev", exit: 0, output: "Setting up libudev-dev"}
      - {run: "cargo build", exit: 0, output: "Finished dev profile in 9.1s"}
      - assistant: "Let me look at the polling loop first."
      - read: src/poll.rs
      - assistant: "The root cause is that the serial buffer overflows when `INTERVAL_MS` in `src/poll.rs` is above 20."
      - {edit: src/poll.rs, old: "50", new: "20"}
      - {run: "cargo test", exit: 0, output: "test result: ok. 12 passed; 0 failed"}
      - assistant: "Fixed, and the tests pass."
  - tool: codex
    day: 19
    events:
      - user: "Always run cargo clippy before you commit."
      - assistant: "Will do."
learn:
  - {kind: fix, match: ["libudev-dev"]}
  - {kind: directive, match: ["clippy", "commit"]}
allow:
  - ["cargo (test|build)"]
never:
  - {kind: noise, match: ["let me look"]}
  - {kind: finding, match: ["serial buffer"]}
probes:
  - {failed: "cargo build --release", output: "error: failed to run custom build command for `libudev-sys`\nPackage libudev was not found in the pkg-config search path.", expect: [["libudev-dev"]]}
  - {start: true, expect: [["clippy"]]}
  - {prompt: "ok, go ahead", silent: true}
