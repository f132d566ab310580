# The source folders, the lowest first. Each is one library, named as its path is: `storage_index`.
#
# A folder may include those that it USES, and what they use in turn; all must stand above its line.
# `./run lint` fails on any other include. LINKS names the system's libraries that it adds. A
# sub-folder without a line is part of its parent.

folder(messages/base              LINKS nettle utf8proc)
folder(messages/model             USES messages/base)
folder(messages/requests          USES messages/model)

folder(config                     USES messages/requests LINKS re2 yaml-cpp)

folder(storage/os                 USES config LINKS z)
folder(storage/os/events          USES storage/os LINKS uv)
folder(storage/checkout           USES storage/os)
folder(storage/codec              USES storage/os LINKS cmark)
folder(storage/state              USES storage/codec)
folder(storage/index              USES storage/state LINKS sqlite3 stemmer)
folder(storage/sessions           USES storage/state LINKS simdjson)
folder(storage/git                USES storage/state LINKS git2)
folder(storage/indexer            USES storage/index storage/git)
folder(storage/turns              USES storage/index storage/sessions)
folder(storage/code_index         USES storage/index)
folder(storage/github             USES storage/os)
folder(storage/repo               USES storage/checkout storage/sessions storage/git)

folder(pipeline/redact            USES storage/os)
folder(pipeline/text              USES storage/index)
folder(pipeline/scorer            USES pipeline/text)
folder(pipeline/shell             USES pipeline/text)
folder(pipeline/facts             USES pipeline/shell pipeline/scorer pipeline/redact storage/sessions
                                       storage/checkout)
folder(pipeline/encoder           USES storage/os LINKS hwy sentencepiece)
folder(pipeline/providers         USES pipeline/redact pipeline/encoder storage/repo)
folder(pipeline/code_history      USES pipeline/facts storage/code_index storage/turns)
folder(pipeline/episodes          USES pipeline/shell pipeline/scorer pipeline/redact storage/code_index
                                       storage/sessions)
folder(pipeline/recall            USES pipeline/facts storage/code_index)
folder(pipeline/recall/turns      USES pipeline/recall storage/turns)
folder(pipeline/embedding         USES pipeline/recall/turns pipeline/providers)
folder(pipeline/capture           USES pipeline/code_history storage/repo LINKS zstd)
folder(pipeline/notes             USES pipeline/recall storage/git)
folder(pipeline/proposals         USES pipeline/facts storage/github storage/git)
folder(pipeline/dream/gather      USES pipeline/proposals pipeline/notes)
folder(pipeline/dream/extract     USES pipeline/dream/gather pipeline/episodes)
folder(pipeline/dream/consolidate USES pipeline/dream/extract pipeline/embedding)
folder(pipeline/dream/lint        USES pipeline/dream/gather pipeline/code_history)
folder(pipeline/dream/prune       USES pipeline/dream/gather)
folder(pipeline/dream/finish      USES pipeline/dream/consolidate)
folder(pipeline/dream/model       USES pipeline/dream/extract pipeline/providers)
folder(pipeline/purge             USES pipeline/dream/extract pipeline/capture)
folder(pipeline/sync              USES pipeline/purge pipeline/dream/finish)
folder(pipeline/edit              USES pipeline/dream/finish pipeline/dream/prune pipeline/capture)
folder(pipeline/edit/importers    USES pipeline/notes)
folder(pipeline/edit/backup       USES pipeline/edit pipeline/sync)
folder(pipeline/proposals/review  USES pipeline/edit pipeline/sync pipeline/dream/lint pipeline/providers)
folder(pipeline/schedule          USES pipeline/dream/gather)
folder(pipeline/report            USES pipeline/schedule pipeline/proposals/review pipeline/recall/turns)

folder(actors/runtime             USES messages/model LINKS caf_core)
folder(actors/interfaces          USES actors/runtime pipeline/edit/backup pipeline/dream/model storage/indexer)
folder(actors/steps               USES actors/interfaces pipeline/schedule pipeline/proposals/review
                                       pipeline/edit/importers)
folder(actors/flows               USES actors/interfaces pipeline/report)
folder(actors                     USES actors/flows actors/steps)

# `gitmem` is frontends/cli/thin with what that uses.
folder(frontends/engine_client    USES storage/state)
folder(frontends/hooks            USES frontends/engine_client pipeline/recall)
folder(frontends/invocation       USES frontends/engine_client pipeline/recall)
folder(frontends/common/thin      USES pipeline/recall)
folder(frontends/cli/parser       USES frontends/invocation)
folder(frontends/cli/thin         USES frontends/cli/parser frontends/common/thin frontends/hooks)

# `gitmem-engine` is frontends/cli, which uses everything.
folder(frontends/setup            USES frontends/hooks pipeline/report)
folder(frontends/common           USES frontends/setup frontends/common/thin frontends/invocation)
folder(frontends/daemon           USES frontends/hooks actors storage/os/events LINKS spdlog fmt)
folder(frontends/mcp              USES frontends/common actors)
folder(frontends/viewer           USES frontends/daemon frontends/common LINKS cpp-httplib)
folder(frontends/tui              USES frontends/viewer LINKS ncursesw tinfo)
folder(frontends/eval             USES frontends/invocation pipeline/providers pipeline/recall/turns)
folder(frontends/cli              USES frontends/eval frontends/tui frontends/mcp frontends/cli/thin
                                       frontends/cli/parser pipeline/edit/importers)
