- name: find_classes
  description: Find the hall's classes by keyword, topic, room, time and price.
  from: data/classes
  join: { place: { from: data/rooms, by: room } }
  where: { status: open }
  types: { topics: list }
  fields: [id, title, start, doors, price, topics, { room_name: place.name }, place.page_url]
  search: [title, topics]
  filters:
    topics: { many: any }
    room: { field: room_name, static: true }
    after: { field: start, op: gte }
    day: { field: start.day }
    doors_by: { field: doors, op: lte }
    max_price: { field: price, op: lte }
  sorts: [price, start]
  count_by: [topics, start.month]
  page_size: 3
- name: get_room
  description: Return one room of the hall, by its id.
  from: data/rooms
  fields: [id, name, seats]
  key: id
- name: list_papers
  description: List what has been written about the hall.
  from: data/papers
  sort: -year
  filters: { since: { field: year, op: gte } }
