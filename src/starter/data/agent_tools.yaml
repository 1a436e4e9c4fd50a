# Read-only tools for agents. search_pages and get_page are built in.
- name: get_contact
  description: Return the ways to reach the owner of this site.
  from: data/contact

# A tool that searches your own records, once data/projects.yaml exists:
# - name: search_projects
#   description: Find the owner's projects by keyword and year.
#   from: data/projects
#   search: [name, summary]
#   filters:
#     since: { field: year, op: gte, description: Started in this year or later. }
