# A version tag publishes the Function package and the chart to the registry in the
# repository's variable REGISTRY, and the plugin as a release. The login is the secrets
# REGISTRY_USER and REGISTRY_PASSWORD or, for GitHub's own registry, the workflow's token.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      packages: write
    env:
      GOFLAGS: -trimpath
      REGISTRY: ${{ vars.REGISTRY }}
      VERSION: ${{ github.ref_name }}
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        check-latest: true
        cache: false
    - uses: mamba-org/setup-micromamba@v2
    - name: Build the plugin
      run: make plugins
    # Crossplane's CLI and Helm both read Docker's credentials.
    - name: Log in
      env:
        LOGIN: ${{ secrets.REGISTRY_USER || github.actor }}
        PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
      run: |
        : "${REGISTRY:?Set the repository variable REGISTRY, as in registry.example.com/team}"
        docker login "${REGISTRY%%/*}" --username "$LOGIN" --password-stdin <<<"$PASSWORD"
    - name: Push the package and the chart
      run: make publish
    - name: Create the release
      env:
        GH_TOKEN: ${{ github.token }}
      working-directory: dist
      run: |
        sha256sum -- *.tar.gz *.tgz *.xpkg >SHA256SUMS
        flags=(--verify-tag --generate-notes)
        if [[ $VERSION == *-* ]]; then flags+=(--prerelease); fi
        gh release create "$VERSION" "${flags[@]}" ./*
