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
folder(storage/checkout           USES storage/os)
folder(storage/codec              USES storage/os LINKS cmark)
folder(storage/state              USES storage/codec)
folder(storage/index              USES storage/state LINKS sqlite3 stemmer)
folder(storage/sessions           USES storage/state LINKS simdjson)
folder(storage/git                USES storage/state LINKS git2)
folder(storage/indexer            USES storage/index storage/sessions storage/git)
folder(storage/code_index         USES storage/index)
folder(storage/github             USES storage/os)
folder(storage/repo               USES storage/checkout storage/sessions storage/git)

folder(pipeline/redact            USES storage/os)
folder(pipeline/text              USES storage/index)
folder(pipeline/scorer            USES pipeline/text)
folder(pipeline/shell             USES pipeline/text)
folder(pipeline/facts             USES pipeline/redact pipeline/scorer pipeline/shell storage/checkout)
folder(pipeline/providers         USES pipeline/redact storage/index storage/repo)
folder(pipeline/code_history      USES pipeline/facts storage/code_index storage/sessions)
folder(pipeline/episodes          USES pipeline/facts)
folder(pipeline/recall            USES pipeline/episodes)
folder(pipeline/capture           USES pipeline/code_history storage/repo LINKS zstd)
folder(pipeline/notes             USES pipeline/recall storage/sessions storage/git)
folder(pipeline/dream/gather      USES pipeline/notes)
folder(pipeline/dream/extract     USES pipeline/dream/gather)
folder(pipeline/dream/consolidate USES pipeline/dream/extract)
folder(pipeline/dream/lint        USES pipeline/dream/gather pipeline/code_history)
folder(pipeline/dream/prune       USES pipeline/dream/gather)
folder(pipeline/dream/finish      USES pipeline/dream/consolidate)
folder(pipeline/dream/model       USES pipeline/dream/extract pipeline/providers)
folder(pipeline/sync              USES pipeline/dream/finish pipeline/capture)
folder(pipeline/proposals         USES pipeline/sync pipeline/dream/lint pipeline/providers storage/github)
folder(pipeline/edit              USES pipeline/proposals pipeline/dream/prune)
folder(pipeline/edit/importers    USES pipeline/notes pipeline/code_history)
folder(pipeline/edit/purge        USES pipeline/proposals)
folder(pipeline/edit/backup       USES pipeline/edit)
folder(pipeline/schedule          USES pipeline/dream/gather)
folder(pipeline/report            USES pipeline/edit pipeline/schedule)

folder(actors                     USES pipeline/report pipeline/dream/prune pipeline/dream/model storage/indexer
                                       pipeline/edit/importers pipeline/edit/purge pipeline/edit/backup
                                  LINKS caf_core)

# `gitmem` is frontends/cli/thin with what that uses.
folder(frontends/engine_client    USES storage/state)
folder(frontends/hooks            USES frontends/engine_client pipeline/recall)
folder(frontends/invocation       USES frontends/engine_client pipeline/recall)
folder(frontends/cli/parser       USES frontends/invocation)
folder(frontends/cli/thin         USES frontends/cli/parser frontends/hooks)

# `gitmem-engine` is frontends/cli, which uses everything.
folder(frontends/setup            USES frontends/hooks pipeline/report)
folder(frontends/common           USES frontends/invocation frontends/setup)
folder(frontends/daemon           USES frontends/hooks actors LINKS spdlog fmt)
folder(frontends/mcp              USES frontends/common actors)
folder(frontends/viewer           USES frontends/common frontends/daemon LINKS cpp-httplib)
folder(frontends/tui              USES frontends/viewer LINKS ncursesw tinfo)
folder(frontends/eval             USES frontends/invocation pipeline/providers)
folder(frontends/cli              USES frontends/cli/thin frontends/mcp frontends/tui frontends/eval)
