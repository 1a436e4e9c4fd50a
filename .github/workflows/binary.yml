# One system's part of a release.
name: Binary

on:
  workflow_call:
    inputs:
      os: { type: string, required: true }
      target: { type: string, required: true }
      hosts-sha256:
        description: The hash of the binary that deploy files download. Empty for that binary itself.
        type: string
        default: ""
    outputs:
      sha256:
        value: ${{ jobs.build.outputs.sha256 }}

permissions:
  contents: read

jobs:
  build:
    runs-on: ${{ inputs.os }}
    outputs:
      sha256: ${{ steps.hash.outputs.sha256 }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ inputs.target }}
      BINARY: target/${{ inputs.target }}/release/toolpress${{ contains(inputs.target, 'windows') && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - if: contains(inputs.target, 'musl')
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable test --locked --target "$TARGET"
      - run: cargo +stable build --release --locked --target "$TARGET"
        env:
          TOOLPRESS_RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}/toolpress-${{ github.ref_name }}-x86_64-unknown-linux-musl
          TOOLPRESS_RELEASE_SHA256: ${{ inputs.hosts-sha256 }}
      - id: hash
        run: echo "sha256=$(openssl dgst -sha256 -r "$BINARY" | cut -c -64)" >> "$GITHUB_OUTPUT"
      - name: Pack
        run: |
          python packages/build --out dist "$TARGET=$BINARY"
          name="toolpress-$GITHUB_REF_NAME-$TARGET"
          mkdir -p "$name" "binaries/$TARGET"
          cp README.md LICENSE "$BINARY" "$name"
          cp "$BINARY" "binaries/$TARGET/toolpress"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$name.zip" "$name"
          else
            tar czf "dist/$name.tar.gz" "$name"
          fi
      - name: Try the packages
        env:
          HOSTS_SHA256: ${{ inputs.hosts-sha256 || steps.hash.outputs.sha256 }}
        run: |
          pip install --no-index dist/*.whl
          npm install --offline --ignore-scripts --prefix trial ./dist/*.tgz
          test "$(node trial/node_modules/toolpress/cli.js --version)" = "toolpress ${GITHUB_REF_NAME#v}"
          site="$RUNNER_TEMP/site"
          toolpress init "$site" --host github-pages
          grep "$HOSTS_SHA256" "$site/.github/workflows/pages.yml"
          toolpress build --strict "$site"
          # A second build replaces files and deletes some.
          toolpress build --strict "$site" --base-url https://example.org/moved/
          toolpress call "$site/public" get_page '{"id": "index"}'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ inputs.target }}
          path: |
            dist
            binaries
