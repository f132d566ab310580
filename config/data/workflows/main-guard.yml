# Reverts what a push did to the facts on main, unless it is the merge of an approved pull request,
# and records that in meta/processing.jsonl. Sessions and logs in the same push stay.
name: Main guard

on:
  push:
    branches: [main]

permissions: {}

jobs:
  guard:
    if: ${{ !github.event.created }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: read
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          ref: main
          fetch-depth: 0
      - name: Revert unreviewed changes
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }}
          BEFORE: ${{ github.event.before }}
          AFTER: ${{ github.event.after }}
        run: |
          export GH_HOST=${GITHUB_SERVER_URL#*://}
          governed=(facts episodic principles tools machines folders files MEMORY.md
            meta/tombstones.jsonl meta/ledger/removals.jsonl)
          if ! git cat-file -e "$BEFORE"; then
            echo "::error::The history of main was replaced, so this push cannot be checked."
            exit 1
          fi
          if git diff --quiet "$BEFORE" "$AFTER" -- "${governed[@]}"; then exit 0; fi

          repo="repos/$GITHUB_REPOSITORY"
          pull=$(gh api "$repo/commits/$AFTER/pulls" |
            jq --arg sha "$AFTER" 'map(select(.merged_at and .merge_commit_sha == $sha)) | first')
          if jq --exit-status 'any(.labels[]?; .name == "state: approved")' <<< "$pull"; then exit 0; fi
          if [[ $pull != null ]]; then
            overrides=$(gh api "$repo/issues/$(jq .number <<< "$pull")/comments" --paginate |
              jq --slurp 'add | map(select(.body | startswith("<!-- umx:approval-override -->"))) | length')
            if ((overrides > 0)); then exit 0; fi
          fi

          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          for _ in 1 2 3; do
            git fetch --quiet origin main
            git reset --quiet --hard FETCH_HEAD
            git diff --binary "$AFTER" "$BEFORE" -- "${governed[@]}" | git apply --3way --index
            git diff --name-only -z "$BEFORE" "$AFTER" -- "${governed[@]}" |
              jq --raw-input --slurp --compact-output --arg sha "$AFTER" --argjson pull "$pull" '{
                run_id: "guard-\(env.GITHUB_RUN_ID)", event: "governance_auto_revert",
                status: "completed", ts: (now | todate), branch: "main", head_sha: $sha,
                pr_number: $pull.number, actor: env.GITHUB_ACTOR, action: "revert",
                reviewer: "main-guard", reason: "no approved pull request",
                paths: (split("\u0000") - [""])}' >> meta/processing.jsonl
            git add --force meta/processing.jsonl
            git commit --quiet --message "umx: revert $AFTER, which had no approved pull request"
            if git push origin HEAD:main; then
              echo "::error::Reverted what $AFTER did to the facts; propose it in a pull request."
              exit 1
            fi
          done
          echo "::error::The revert of $AFTER could not be pushed."
          exit 1
