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
  GH_ENTERPRISE_TOKEN: ${{ github.token }}
  UMX_DAEMON: "off"
  UMX_HOME: umx

defaults:
  run:
    shell: bash

jobs:
  lint:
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
      - name: Lint
        run: gitmem dream --force-lint --cwd project
