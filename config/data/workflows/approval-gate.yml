# Fails until a person has labelled the pull request `state: approved`. A later push takes the
# label off, unless it only records a review.
name: Approval gate

# Unlike `pull_request`, this also runs for a pull request that conflicts. It runs main's copy of
# this file with a token that can write, so it must never check out or run the pull request.
on:
  pull_request_target:
    branches: [main]
    types: [opened, reopened, synchronize, labeled, unlabeled]

permissions: {}

jobs:
  approval-gate:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: read
      pull-requests: write
    steps:
      - name: Look for the approval
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          BEFORE: ${{ github.event.before }}
          AFTER: ${{ github.event.after }}
        run: |
          export GH_HOST=${GITHUB_SERVER_URL#*://}
          issue="repos/$GITHUB_REPOSITORY/issues/$NUMBER"
          if ! gh api "$issue/labels" --paginate | jq --slurp --exit-status 'any(add[]; .name == "state: approved")'; then
            echo "::error::Waiting for a person to add the label 'state: approved'."
            exit 1
          fi
          last=$(gh api "$issue/timeline" --paginate | jq --slurp --raw-output '
            add | map(select(
              (.event == "labeled" and .label.name == "state: approved") or
              .event == "head_ref_force_pushed" or
              (.event == "committed" and (.message | startswith("umx: review of ") | not))
            )) | last.event')
          # The timeline has a commit where it was made, which may be before the label.
          if [[ -n $BEFORE ]]; then
            changed=$(gh api "repos/$GITHUB_REPOSITORY/compare/$BEFORE...$AFTER" |
              jq 'any(.commits[]; .commit.message | startswith("umx: review of ") | not)')
            [[ $changed == false ]] || last=pushed
          fi
          if [[ $last != labeled ]]; then
            if [[ $(gh api "repos/$GITHUB_REPOSITORY/pulls/$NUMBER" --jq .state) == open ]]; then
              gh api --method DELETE "$issue/labels/state:%20approved" --silent
            fi
            echo "::error::The branch has changed since it was approved."
            exit 1
          fi
