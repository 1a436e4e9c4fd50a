# Read-only tools for agents. search_pages and get_page are built in.
# For a spreadsheet of your own, `toolpress add FILE --page` writes a tool and a page.
- name: get_contact
  description: Return the ways to reach the owner of this site.
  from: data/contact
