title: Harbour Hall
base_url: https://example.org/hall/
description: A made-up community hall, with its classes.
timezone: Europe/Lisbon
languages: { pt: { title: Salão do Porto } }
theme: minimal
archive: true
schedule: true
host: github-pages
taxonomies: [tags, series]
feeds: { names: [atom.xml, index.xml] }
redirects: { /old-news/: /news/ }
markdown: { math: mathml, wikilinks: true, autolink: true }
pages_from:
  rooms: { from: data/rooms, title: name, body: about, fields: [seats] }
selections:
  rooms: { from: data/rooms, fields: [name, seats], sort: -seats }
