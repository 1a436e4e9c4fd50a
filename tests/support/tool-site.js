// A small site with one tool of each kind and scope, and text that has broken other generators.
import { scratch } from "./site.js";

export const AWKWARD_TEXT =
  "ends </script><script>window.escaped = true</script> opens <!-- <script> breaks \u2028 and \u2029 here";
export const AWKWARD_KEYS = [
  "C++",
  "c++",
  "a/b",
  "東京",
  "..",
  "index",
  "__proto__",
  "é",
  "e\u0301x",
  "a b%20?#",
];
export const SITE_TOOLS = [
  "get_awkward",
  "get_contact",
  "get_page",
  "get_term",
  "list_terms",
  "search_pages",
];

const tools = [
  {
    name: "get_contact",
    description: "Return the ways to reach the owner of this site.",
    from: "data/contact",
  },
  {
    name: "get_awkward",
    description: `A description that ${AWKWARD_TEXT}`,
    value: { text: AWKWARD_TEXT },
  },
  {
    name: "list_terms",
    description: "List the terms in the glossary, in pages.",
    from: "data/terms",
    page_size: 4,
  },
  {
    name: "get_term",
    description: "Return one glossary entry, by its term.",
    from: "data/terms",
    key: "term",
  },
  {
    name: "get_recipe",
    description: "Return the facts of the open recipe.",
    from: "page",
    scope: "pages/recipes",
    fields: ["title", "minutes"],
  },
];

export function toolSite(files = {}) {
  return scratch({
    "toolpress.yaml": "title: Tools\nbase_url: https://example.org/\n",
    "data/agent_tools.json": JSON.stringify(tools),
    "data/contact.yaml": "email: owner@example.org\nphone: +15550100\n",
    "data/terms.json": JSON.stringify(AWKWARD_KEYS.map((term, number) => ({ term, number }))),
    "content/hours.md": `---
title: Hours
agent_tools:
  - { name: get_hours, description: Return the opening hours of the workshop., value: { opens: "09:00" } }
---
The workshop is open on weekdays.
`,
    "content/recipes/soup.md": "---\ntitle: Soup\nminutes: 40\n---\nSimmer the lentils.\n",
    "content/recipes/toast.md": "---\ntitle: Toast\nminutes: 3\n---\nGrill the bread.\n",
    "content/travel/新幹線.md":
      "---\ntitle: 新幹線の旅\n---\n新幹線で大阪へ行きました。Travel notes.\n",
    "content/travel/airport.md":
      "---\ntitle: 空港の案内\n---\n新千歳空港から札幌へ行きました。Travel notes.\n",
    "content/travel/C++ & 100%.md":
      "---\ntitle: Odd name\n---\nTravel notes with an odd file name.\n",
    "content/travel/v1.2.md": "---\ntitle: Dotted name\n---\nTravel notes with a dot.\n",
    "content/_index.md": "---\ntitle: Home\n---\nTravel notes and recipes.\n",
    ...files,
  });
}
