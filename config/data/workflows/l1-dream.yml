# Learns from the sessions on main, and opens or updates the dream's pull request.
name: L1 dream

on:
  push:
    branches: [main]
    paths: ["sessions/**"]
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:

permissions: {}
concurrency: gitmem-dream

env:
  GH_TOKEN: ${{ github.token }}
  GH_ENTERPRISE_TOKEN: ${{ github.token }}
  UMX_DAEMON: "off"
  UMX_HOME: umx

defaults:
  run:
    shell: bash

jobs:
  dream:
    if: (vars.GITMEM_IMAGE || vars.GITMEM_RUNNER) && !endsWith(github.repository, '/umx-user')
    runs-on: ${{ vars.GITMEM_RUNNER || 'ubuntu-latest' }}
    container:
      image: ${{ vars.GITMEM_IMAGE }}
      # A name or a password may not be empty, so without the secret there is neither.
      credentials: >-
        ${{ fromJSON(secrets.GITMEM_IMAGE_TOKEN && format('{{"username":{0},"password":{1}}}',
        toJSON(vars.GITMEM_IMAGE_USER || github.actor), toJSON(secrets.GITMEM_IMAGE_TOKEN)) || '{}') }}
    timeout-minutes: 30
    permissions:
      actions: write
      contents: write
      packages: read
      pull-requests: write
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          ref: main
          fetch-depth: 0
          path: umx/projects/memory
          persist-credentials: false
      # Only a container's global settings end with the job, so the others go into the checkout.
      - name: Make a home of the checkout
        env:
          CONTAINER: ${{ job.container.id }}
        run: |
          echo "GH_HOST=${GITHUB_SERVER_URL#*://}" >> "$GITHUB_ENV"
          if [[ -n $CONTAINER ]]; then git config --global --add safe.directory '*'; fi
          memory=umx/projects/memory
          git -C "$memory" config user.name 'github-actions[bot]'
          git -C "$memory" config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git -C "$memory" config --replace-all "credential.$GITHUB_SERVER_URL.helper" ''
          git -C "$memory" config --add "credential.$GITHUB_SERVER_URL.helper" '!gh auth git-credential'
          mkdir -p project
          echo memory > project/.umx-project
          gitmem config set dream.mode remote
      - name: Dream
        env:
          GROQ_API_KEY: ${{ secrets.GROQ_API_KEY }}
        run: |
          if [[ -n $GROQ_API_KEY ]]; then
            gitmem config set dream.provider_rotation '["groq"]'
          fi
          gitmem dream --force --tier l1 --cwd project | tee dream.json
          gitmem sync --cwd project
          jq --exit-status '.pr_proposal.problem == null' dream.json
      # What this workflow's token does starts no other workflow, except by dispatch.
      - name: Ask for a review
        run: |
          number=$(jq 'if .changes == [] then empty else .pr_proposal.number // empty end' dream.json)
          if [[ -n $number ]]; then
            gh api --method POST "repos/$GITHUB_REPOSITORY/actions/workflows/l2-review.yml/dispatches" \
              --raw-field ref=main --raw-field "inputs[pr]=$number"
          fi
      # Machines in remote mode dream for themselves unless they find a recent one of these.
      - name: Note once a day that it has dreamed
        run: |
          memory=umx/projects/memory
          run_id="l1-workflow-$(date -u +%F)"
          if grep -qsF "$run_id" "$memory/meta/processing.jsonl"; then exit 0; fi
          jq --null-input --compact-output --arg id "$run_id" \
            '{run_id: $id, event: "workflow_dreamed", status: "completed", ts: (now | todate)}' \
            >> "$memory/meta/processing.jsonl"
          git -C "$memory" add --force meta/processing.jsonl
          git -C "$memory" commit --quiet --message 'umx: note that the workflow has dreamed'
          gitmem sync --cwd project
