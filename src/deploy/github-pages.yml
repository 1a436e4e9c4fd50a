# In the repository's settings, under Pages, set the source to "GitHub Actions".
name: Publish to GitHub Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages
<%- if installs %>

# Where toolpress is installed from. To upgrade, change the pair that is filled in.
env:
  # A release's binary for x86_64-unknown-linux-musl, and its hash from SHA256SUMS.
  TOOLPRESS_URL: "<< source.url or "" >>"
  TOOLPRESS_SHA256: "<< source.sha256 or "" >>"
  # Without those, a commit to compile.
  TOOLPRESS_GIT: "<< source.repository or "" >>"
  TOOLPRESS_REV: "<< source.commit or "" >>"
<%- endif %>

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
<%- if installs %>
      - run: |
          if [ -z "$TOOLPRESS_URL" ] && { [ -z "$TOOLPRESS_GIT" ] || [ "${#TOOLPRESS_REV}" != 40 ]; }; then
            echo "Fill in TOOLPRESS_GIT and TOOLPRESS_REV in .github/workflows/pages.yml with a repository of toolpress and a commit's 40 hex digits, or TOOLPRESS_URL and TOOLPRESS_SHA256 with a release's binary." >&2
            exit 1
          fi
<%- endif %>
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
<%- if generator %>
          # For a theme.
          submodules: recursive
<%- endif %>
      - id: pages
        uses: actions/configure-pages@v6
<%- if installs %>
      - uses: actions/cache@v5
        with:
          path: ~/.toolpress
          key: toolpress-${{ runner.os }}-${{ env.TOOLPRESS_SHA256 }}${{ env.TOOLPRESS_REV }}
      - name: Install toolpress
        run: |
          if [ -x ~/.toolpress/bin/toolpress ]; then
            echo "It is in the cache."
          elif [ -n "$TOOLPRESS_URL" ]; then
            curl --fail --silent --show-error --location --create-dirs --output ~/.toolpress/bin/toolpress "$TOOLPRESS_URL"
            echo "$TOOLPRESS_SHA256 " ~/.toolpress/bin/toolpress | sha256sum --check
            chmod +x ~/.toolpress/bin/toolpress
          else
            cargo install --git "$TOOLPRESS_GIT" --rev "$TOOLPRESS_REV" --locked --root ~/.toolpress toolpress
          fi
<%- endif %>
<%- if generator %>
<%- if generator.runtime == "node" %>
      - uses: actions/setup-node@v6
        with:
          node-version: lts/*
<%- elif generator.runtime == "python" %>
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
<%- elif generator.runtime == "ruby" %>
      - uses: ruby/setup-ruby@v1
        with:
          ruby-version: "3.3"
<%- elif generator.runtime == "hugo" %>
      - run: sudo snap install hugo
<%- elif generator.runtime == "zola" %>
      - run: sudo snap install --edge zola
<%- endif %>
<%- if generator.install %>
      - run: << generator.install >>
<%- endif %>
      - run: |
          << generator.command >>
<%- if installs %>
          ~/.toolpress/bin/toolpress inject "<< folder >>" --base-url "$BASE_URL/"
<%- endif %>
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
          BASE_PATH: ${{ steps.pages.outputs.base_path }}
<%- else %>
      # Resized photos. Each run starts from the last one's.
      - uses: actions/cache@v5
        with:
          path: .toolpress/cache
          key: photos-${{ github.run_id }}
          restore-keys: photos-
      - run: ~/.toolpress/bin/toolpress build --base-url "$BASE_URL/"
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
<%- endif %>
      - uses: actions/upload-pages-artifact@v5
        with:
          path: "<< folder >>"
          # For .well-known and .nojekyll.
          include-hidden-files: true
      - id: deploy
        uses: actions/deploy-pages@v5
