"""Makes any number of posts, by seed, from the paragraphs and code blocks of a real blog."""

import datetime
import json
import random
import re
import tarfile

import corpora

POST_BYTES = 4000
TAGS = [f"topic-{number}" for number in range(50)]


def blocks() -> tuple[list[str], list[str]]:
    """Paragraphs and code blocks, without any that Hugo would take for a template."""
    prose: list[str] = []
    code: list[str] = []
    with tarfile.open(corpora.archive("nullprogram")) as archive:
        for member in archive:
            file = archive.extractfile(member) if member.name.endswith((".md", ".markdown")) else None
            if file is None:
                continue
            body = file.read().decode().replace("\r", "").split("\n---\n", 1)[1]
            code += re.findall(r"(?ms)^~~~(?:c|javascript|python)\n.*?^~~~$", body)
            paragraphs = re.sub(r"(?ms)^(~~~|```).*?^\1$", "", body).split("\n\n")
            prose += [text for text in paragraphs if text[:1].isalpha() and len(text) > 120 and "<" not in text]

    def plain(texts: list[str]) -> list[str]:
        return [text for text in texts if not re.search(r"\{[{%#]|\]\(#|\]\(\)", text)]

    return plain(prose), plain(code)


class Author:
    def __init__(self) -> None:
        self.prose, self.code = blocks()
        self.chance = random.Random(1)

    def paragraph(self) -> str:
        return self.chance.choice(self.prose)

    def words(self, count: int) -> str:
        return " ".join(re.findall(r"[A-Za-z]+", self.paragraph())[:count])

    def post(self, number: int, more_keys: str = "") -> str:
        """About 4 kB, with a code block, headings and three tags."""
        parts = [self.paragraph(), self.chance.choice(self.code)]
        while sum(map(len, parts)) < POST_BYTES:
            parts.append(f"## {self.words(4)}" if len(parts) % 4 == 2 else self.paragraph())
        date = datetime.date(2026, 1, 1) - datetime.timedelta(days=number // 3)
        tags = json.dumps(self.chance.sample(TAGS, 3))
        head = f'title: "{self.words(6)}"\ndate: {date}\ntags: {tags}\n{more_keys}'
        return f"---\n{head}---\n\n" + "\n\n".join(parts) + "\n"
