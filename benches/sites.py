"""Writes the same content as a toolpress site and as a Hugo site.

toolpress has its default theme and every default output. Hugo has bare templates and one feed for each language.
"""

import json
from pathlib import Path

from posts import Author

Files = dict[str, str]

LANGUAGES = ["en", "fr", "de"]
# Hugo's way to make pages of records, with the same join.
PEOPLE_ADAPTER = """{{ $teams := dict }}
{{ range hugo.Data.teams }}{{ $teams = merge $teams (dict .id .) }}{{ end }}
{{ range hugo.Data.people }}
{{ $params := dict "tags" .tags "team" (index $teams .team_id).name }}
{{ $.AddPage (dict "path" .id "title" .name "params" $params "content" (dict "mediaType" "text/markdown" "value" .bio)) }}
{{ end }}"""


def blog(count: int) -> Files:
    author = Author()
    posts = {f"content/blog/post-{number}.md": author.post(number) for number in range(count)}
    return posts | {"content/blog/_index.md": "---\ntitle: Blog\n---\n"}


def organisation(count: int) -> Files:
    """`count` people in a tenth as many teams, and a third as many posts in each language, with categories."""
    author = Author()
    teams = [{"id": f"team-{number}", "name": author.words(3)} for number in range(max(1, count // 10))]
    people = [
        {
            "id": f"person-{number}",
            "name": f"{author.words(2)} {number}",
            "bio": author.paragraph(),
            "tags": [f"topic-{number % 50}"],
            "team_id": teams[number % len(teams)]["id"],
        }
        for number in range(count)
    ]
    posts = {
        f"content/blog/post-{number}.{language}.md": author.post(number, f"categories: [kind-{number % 8}]\n")
        for number in range(count // 3)
        for language in LANGUAGES
    }
    return posts | {"data/people.json": json.dumps(people), "data/teams.json": json.dumps(teams)}


def write(root: Path, files: Files) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def toolpress(root: Path, content: Files, highlight: bool) -> Path:
    config = f"title: Bench\nbase_url: https://example.org/\nhighlight: {json.dumps(highlight)}\n"
    if "data/people.json" in content:
        config += f"""languages: {json.dumps({code: {} for code in LANGUAGES})}
taxonomies: [tags, categories]
pages_from:
  people:
    from: data/people
    join: {{ team: {{ from: data/teams, by: team_id }} }}
    fields: [team.name]
    title: name
    slug: id
    body: bio
    tags: tags
"""
    return write(root, content | {"toolpress.yaml": config})


def layout(main: str) -> str:
    head = '<head><meta charset="utf-8"><title>{{ .Title }}</title></head>'
    return f'<!doctype html><html lang="en">{head}<body><main><h1>{{{{ .Title }}}}</h1>{main}</main></body></html>'


def hugo(root: Path, content: Files, highlight: bool, for_agents: bool = False) -> Path:
    """With `for_agents`, each page also gets a JSON and a Markdown copy, as toolpress gives it."""
    outputs = {kind: ["html"] for kind in ("section", "term", "taxonomy")}
    config: dict[str, object] = {
        "baseURL": "https://example.org/",
        "title": "Bench",
        "taxonomies": {"tag": "tags"},
        "services": {"rss": {"limit": 20}},
        "outputs": outputs | {"home": ["html", "rss"], "page": ["html", "json", "markdown"] if for_agents else ["html"]},
        "markup": {"highlight": {"codeFences": highlight, "noClasses": False}},
    }
    files = {
        "layouts/single.html": layout("{{ .Content }}"),
        "layouts/list.html": layout('{{ range .Paginator.Pages }}<a href="{{ .Permalink }}">{{ .Title }}</a>{{ end }}'),
        "layouts/single.json": '{{ dict "title" .Title "url" .Permalink "text" .RawContent | jsonify }}',
        "layouts/single.md": "# {{ .Title }}\n{{ .RawContent }}",
    }
    if "data/people.json" in content:
        config["languages"] = {code: {"weight": place + 1} for place, code in enumerate(LANGUAGES)}
        config["taxonomies"] = {"tag": "tags", "category": "categories"}
        files["content/people/_content.gotmpl"] = PEOPLE_ADAPTER
        files["layouts/people/single.html"] = layout("{{ .Content }}<p>{{ .Params.team }}</p>")
    return write(root, content | files | {"hugo.json": json.dumps(config)})
