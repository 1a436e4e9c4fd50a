title: Robin Example
base_url: https://example.org/
description: Small tools for desks and boats, and notes on making them.
author: Robin Example
language: en

menu:
  - { title: Blog, url: /blog/ }
  - { title: Products, url: /products/ }
  - { title: About, url: /about/ }
  - { title: Contact, url: /contact/ }

extra:
  footer: Robin Example is fictional, and so are the products.
