# Reviews a pull request, and merges it once a person has labelled it `state: approved`.
# It checks out main: the pull request is read as data, and nothing of it is run. A push after the
# approval is left to the approval gate, which takes the label off.
name: L2 review

# Unlike `pull_request`, this also runs for a pull request that conflicts. It runs main's copy of
# this file with a token that can write, so it must never check out or run the pull request.
on:
  pull_request_target:
    branches: [main]
    types: [opened, reopened, synchronize, labeled]
  workflow_dispatch:
    inputs:
      pr:
        description: The pull request's number
        required: true

permissions: {}

env:
  GH_TOKEN: ${{ github.token }}
  GH_ENTERPRISE_TOKEN: ${{ github.token }}
  UMX_DAEMON: "off"
  UMX_HOME: umx

defaults:
  run:
    shell: bash

jobs:
  review:
    if: >-
      (vars.GITMEM_IMAGE || vars.GITMEM_RUNNER) &&
      !github.event.pull_request.head.repo.fork &&
      (github.event.action != 'labeled' || github.event.label.name == 'state: approved') &&
      !(github.event.action == 'synchronize' && contains(github.event.pull_request.labels.*.name, 'state: approved'))
    concurrency: gitmem-review-${{ github.event.pull_request.number || inputs.pr }}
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
          path: ${{ endsWith(github.repository, '/umx-user') && 'umx/user' || 'umx/projects/memory' }}
          persist-credentials: false
      # Only a container's global settings end with the job, so the others go into the checkout.
      - name: Make a home of the checkout
        env:
          CONTAINER: ${{ job.container.id }}
        run: |
          echo "GH_HOST=${GITHUB_SERVER_URL#*://}" >> "$GITHUB_ENV"
          if [[ -n $CONTAINER ]]; then git config --global --add safe.directory '*'; fi
          memory=umx/projects/memory
          if [[ $GITHUB_REPOSITORY == */umx-user ]]; then memory=umx/user; fi
          git -C "$memory" config user.name 'github-actions[bot]'
          git -C "$memory" config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git -C "$memory" config --replace-all "credential.$GITHUB_SERVER_URL.helper" ''
          git -C "$memory" config --add "credential.$GITHUB_SERVER_URL.helper" '!gh auth git-credential'
          mkdir -p project
          echo memory > project/.umx-project
          gitmem config set dream.mode remote
      - name: Review
        env:
          NUMBER: ${{ github.event.pull_request.number || inputs.pr }}
          HEAD_SHA: ${{ github.event.pull_request.head.sha }}
          UMX_L2_REVIEW_PROVIDER: ${{ vars.UMX_L2_REVIEW_PROVIDER }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          NVIDIA_API_KEY: ${{ secrets.NVIDIA_API_KEY }}
        run: |
          if [[ $(gh api "repos/$GITHUB_REPOSITORY/pulls/$NUMBER" --jq .state) != open ]]; then
            echo "It has been settled in the meantime."
            exit 0
          fi
          flags=(--pr "$NUMBER")
          if [[ -n $HEAD_SHA ]]; then flags+=(--head-sha "$HEAD_SHA"); fi
          if [[ $GITHUB_REPOSITORY == */umx-user ]]; then flags+=(--user); fi
          gitmem dream --tier l2 --cwd project "${flags[@]}"
