# Read-only tools for agents. search_pages and get_page are built in.
# For a spreadsheet of your own, `toolpress add FILE --page` writes a tool and a page.
- name: get_contact
  description: Return the ways to reach the owner of this site.
  from: data/contact

- name: find_projects
  description: Find the owner's projects by keyword and year.
  from: data/projects
  search: [name, description]
  filters:
    since: { field: year, op: gte, description: Started in this year or later. }
