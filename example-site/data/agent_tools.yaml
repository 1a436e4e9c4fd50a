# A value tool: it takes no arguments and returns the whole file.
- name: get_contact
  description: Return the ways to reach the owner of this site.
  from: data/contact

# A list tool: it publishes only the named fields, a page at a time.
- name: list_products
  description: List the owner's products with their URLs and status.
  from: data/products
  fields: [id, name, url, status]

# A lookup tool: its one argument is named after the key.
- name: get_product
  description: Return one product in full, by the id that list_products gives.
  from: data/products
  key: id

# A query tool: full-text search and typed filters.
- name: search_products
  description: Find products by keyword, category and highest price.
  from: data/products
  search: [name, summary]
  filters:
    category: { field: category, description: Only this category. }
    max_price: { field: price, op: lte, description: Highest price in euros. }
  sort: -price
  # Each build runs these, and fails if one finds nothing.
  examples:
    - { query: clipboard, max_price: 20 }
    - { category: books }
