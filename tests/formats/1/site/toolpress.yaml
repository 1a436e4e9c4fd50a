title: Sample allotment
description: A made-up garden, which shows each part of format 1.
author: The sample site
base_url: https://example.org/plot/
timezone: Europe/Berlin
theme: plot
paginate: 2
max_answer_chars: 1200
host: github-pages
permalinks:
  journal: /:year/:month/:slug/
extra:
  beds: [{ code: 007 }, { code: 12 }]
