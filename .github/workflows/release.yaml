# A version tag publishes the Function package and the chart under the
# repository's own name in GitHub's registry, and the plugin as a release.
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
    - uses: docker/login-action@v3
      with:
        registry: ghcr.io
        username: ${{ github.actor }}
        password: ${{ github.token }}
    - name: Push the package and the chart
      run: make publish REGISTRY="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
    - name: Create the release
      env:
        GH_TOKEN: ${{ github.token }}
      working-directory: dist
      run: |
        sha256sum -- *.tar.gz *.tgz *.xpkg >SHA256SUMS
        flags=(--verify-tag --generate-notes)
        if [[ $VERSION == *-* ]]; then flags+=(--prerelease); fi
        gh release create "$VERSION" "${flags[@]}" ./*
