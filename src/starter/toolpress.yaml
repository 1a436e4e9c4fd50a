title: My site
description: Notes, for people and for their agents.

# Where the site will be published. It may have a path: https://user.github.io/repo/
base_url: https://example.org/

# author: Your Name

# The home page opens with this. The picture is in static/.
profile:
  image: me.jpg
  links: [you@example.org]   # also addresses like https://github.com/you

language: en

# Hold back pages before their date, and after their expiryDate.
schedule: true

# Typeset formulas, link bare URLs, read :emoji: and [[wikilinks]], and give images their sizes.
markdown: { math: mathml, autolink: true, emoji: true, wikilinks: true, image_sizes: true }

# Translations are named like about.ja.md.
# languages: { ja: { title: 私のサイト } }

# Listings for more than tags, and by year.
# taxonomies: [tags, categories]
archive: true

# permalinks: { blog: "/:year/:month/:day/:slug/" }

# Write the files that your host needs: github-pages, cloudflare or netlify.
# host: github-pages

# A stock Chrome has WebMCP only on pages that carry an origin-trial token for your domain.
# origin_trial_tokens: []
