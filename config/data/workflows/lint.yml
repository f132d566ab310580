# Checks every fact once a week, and proposes the report if it finds anything.
name: Lint

on:
  schedule:
    - cron: "0 3 * * 1"
  workflow_dispatch:

permissions: {}
concurrency: gitmem-lint

env:
  GH_TOKEN: ${{ github.token }}
  UMX_DAEMON: "off"
  UMX_HOME: umx

defaults:
  run:
    shell: bash

jobs:
  lint:
    if: (vars.GITMEM_IMAGE || vars.GITMEM_RUNNER) && !endsWith(github.repository, '/umx-user')
    runs-on: ${{ vars.GITMEM_RUNNER || 'ubuntu-latest' }}
    container: ${{ vars.GITMEM_IMAGE }}
    timeout-minutes: 30
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          ref: main
          fetch-depth: 0
          path: umx/projects/memory
          persist-credentials: false
      - name: Make a home of the checkout
        run: |
          git config --global --add safe.directory '*'
          git config --global user.name 'github-actions[bot]'
          git config --global user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git config --global "credential.$GITHUB_SERVER_URL.helper" '!gh auth git-credential'
          mkdir -p project
          echo memory > project/.umx-project
          gitmem config set dream.mode remote
      - name: Lint
        run: gitmem dream --force-lint --cwd project
