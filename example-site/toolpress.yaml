title: Robin Example
base_url: https://example.org/
description: Small tools for desks and boats, and notes on making them.
author: Robin Example
language: en

menu:
  - { title: Blog, url: /blog/ }
  - { title: Products, url: /products/ }
  - { title: Events, url: /events/ }
  - { title: About, url: /about/ }
  - { title: Contact, url: /contact/ }

# A page for each product, at /products/<id>/.
pages_from:
  products:
    from: data/products
    title: name
    slug: id
    description: summary
    fields: [category, { price_in_euros: price }, status, { shop: url }]

# Records for templates.
selections:
  products: { from: data/products, fields: [name, category, summary, price, status, page_url] }
  events:
    from: data/events
    join: { place: { from: data/venues, by: venue_id } }
    fields: [title, start, { venue: place.name }, { town: place.town }]
    sort: -start

extra:
  footer: Robin Example is fictional, and so are the products.
