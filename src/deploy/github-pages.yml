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

# Where toolpress is installed from. To upgrade, change the commit.
env:
  TOOLPRESS_GIT: "{repository}"
  TOOLPRESS_REV: "{commit}"

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - run: |
          if [ -z "$TOOLPRESS_GIT" ] || [ "${#TOOLPRESS_REV}" != 40 ]; then
            echo "Fill in TOOLPRESS_GIT and TOOLPRESS_REV in .github/workflows/pages.yml with a repository of toolpress and a commit's 40 hex digits." >&2
            exit 1
          fi
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: pages
        uses: actions/configure-pages@v6
      - id: installed
        uses: actions/cache@v5
        with:
          path: ~/.toolpress
          key: toolpress-${{ runner.os }}-${{ env.TOOLPRESS_REV }}
      - if: steps.installed.outputs.cache-hit != 'true'
        run: cargo install --git "$TOOLPRESS_GIT" --rev "$TOOLPRESS_REV" --locked --root ~/.toolpress toolpress
      # Resized photos. Each run starts from the last one's.
      - uses: actions/cache@v5
        with:
          path: .toolpress/cache
          key: photos-${{ github.run_id }}
          restore-keys: photos-
      - run: ~/.toolpress/bin/toolpress build --base-url "$BASE_URL/"
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
          # For .well-known and .nojekyll.
          include-hidden-files: true
      - id: deploy
        uses: actions/deploy-pages@v5
