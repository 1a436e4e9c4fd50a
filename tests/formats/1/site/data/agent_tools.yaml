- name: get_motto
  title: Motto
  description: Return the saying that hangs on the shed door.
  value: Dig less.

- name: list_growers
  description: List the plots, with the year in which each was taken.
  from: data/growers
  fields: [id, plot, since]
  page_size: 1
  untrusted: true

- name: get_seed
  description: Return one kind of seed, by the id that find_seeds gives.
  from: data/seeds
  where: { status: listed }
  fields: [id, name, price]
  key: id

- name: find_seeds
  description: Find seeds by keyword, kind, price, use and sowing day.
  from: data/seeds
  where: { status: listed }
  types: { uses: list }
  fields: [id, name, kind, price, packets, sow, organic, uses]
  search: [name, uses]
  filters:
    kind: {}
    organic: {}
    packets: {}
    max_price: { field: price, op: lte }
    sow_from: { field: sow, op: gte }
    named: { field: name, op: contains }
    not_for: { field: uses, op: excludes }
  sort: -price
  page_size: 3
  examples: [{ query: tomato }]

- name: get_work_day
  description: Return what is planned for one numbered work day.
  from: data/work_days#/days
  fields: [number, task]
  key: number

- name: find_work_days
  description: Find shared work days by their start and the side of the garden.
  from: data/work_days#/days
  fields: [task, start, bed.side]
  filters:
    "on": { field: start }
    until: { field: start, op: lte }
    side: { field: bed.side }
  sort: -start

- name: get_recipe
  description: Return the servings and ingredients of this recipe.
  from: page
  scope: pages/recipes
  fields: [serves, ingredients]
