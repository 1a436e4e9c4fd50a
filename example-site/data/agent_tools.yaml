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
  fields: [id, name, category, price, status, url, summary, photo, page_url]
  search: [name, summary]
  filters:
    category: { static: true, description: Only this category. }
    max_price: { field: price, op: lte, description: Highest price in euros. }
  sort: -price
  sorts: [price, name]
  count_by: [category]
  stats: [price]
  # Each build runs these, and fails if one finds nothing.
  examples:
    - { query: clipboard, max_price: 20 }
    - { category: books }

# Three files as one table: each event with its venue and its products.
- name: find_events
  description: Find the owner's talks and workshops by keyword, time, town and product.
  from: data/events
  join:
    place: { from: data/venues, by: venue_id }
    products: { from: data/products, by: product_ids }
  types: { product_ids: list }
  fields:
    - title
    - kind
    - start
    - end
    - venue: place.name
    - town: place.town
    - step_free: place.step_free
    - products.name
    - products.page_url
  search: [title, products.name]
  filters:
    at: { op: during, field: [start, end] }
    after: { field: start, op: gte }
    before: { field: start, op: lte }
    kind: { many: any }
    town: { static: true }
    step_free: {}
    product: { field: products.name }
  sort: start
  sorts: [start]
  count_by: [kind, town, start.year]
  examples:
    - { after: today, limit: 1 }
    - { at: 2027-05-16, fields: [title, venue] }
    - { kind: [talk, workshop], count_by: start.year }
