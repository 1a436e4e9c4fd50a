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

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: pages
        uses: actions/configure-pages@v5
      # With the last install restored, cargo compiles only when there is a newer release.
      - uses: actions/cache@v4
        with:
          path: ~/.toolpress
          key: toolpress-${{ runner.os }}-${{ github.run_id }}
          restore-keys: toolpress-${{ runner.os }}-
      - run: cargo install toolpress --locked --root ~/.toolpress
      - run: ~/.toolpress/bin/toolpress build --base-url "$BASE_URL/"
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
          # For .well-known and .nojekyll.
          include-hidden-files: true
      - id: deploy
        uses: actions/deploy-pages@v4
