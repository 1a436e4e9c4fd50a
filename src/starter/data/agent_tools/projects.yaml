# content/projects.md shows people the records of this tool.
- name: find_projects
  description: Find the owner's projects by keyword and year.
  from: data/projects
  search: [name, description]
  filters:
    since: { field: year, op: gte, description: Started in this year or later. }
