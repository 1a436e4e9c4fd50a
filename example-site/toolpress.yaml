title: Robin Example
base_url: https://example.org/
description: Small tools for desks and boats, and notes on making them.
author: Robin Example
language: en

profile:
  image: robin.jpg
  links:
    - robin@example.org
    - { title: Mastodon, url: "https://social.example.org/@robin" }
    - { title: Code, url: "https://code.example.org/robin" }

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
    fields: [photo, category, { price_in_euros: price }, status, { shop: url }]

extra:
  footer: Robin Example is fictional, and so are the products.
