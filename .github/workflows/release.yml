# For a tag such as v1.2.0: the archives, the Debian packages, and the image for teams' workflows.
name: Release
on:
  push:
    tags: ["v*"]
permissions: {}
defaults:
  run:
    shell: bash
jobs:
  draft:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}

  packages:
    needs: draft
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - run: |
          sed -i 's/^Types: deb$/Types: deb deb-src/' /etc/apt/sources.list.d/debian.sources
          apt-get update && apt-get upgrade -y && apt-get install -y git ca-certificates
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
      - run: git config --global safe.directory "$PWD" && ./run package
      - name: Collect the libraries' sources
        if: runner.arch == 'X64'
        run: |
          mkdir build/sources && cd build/sources
          xargs apt-get source --download-only < ../archive/sources.txt
          tar -cf ../third-party-sources.tar .
      - run: |
          shopt -s nullglob
          gh release upload "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" build/*.deb build/*.tar.gz build/*.tar
        env:
          GH_TOKEN: ${{ github.token }}

  image:
    needs: packages
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
      - run: |
          image="ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}"
          gh release download "$GITHUB_REF_NAME" --pattern '*.deb' --dir packages
          docker build --file config/packaging/Containerfile --tag "$image" packages
          docker run --rm "$image" gitmem --version
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<< "$GH_TOKEN"
          docker push "$image"
          gh release edit "$GITHUB_REF_NAME" --draft=false
