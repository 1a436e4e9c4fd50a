"""Tantivy's BM25, as the search to compare with. It needs `pip install tantivy PyStemmer`."""

import importlib
import re
import unicodedata
from collections.abc import Callable

UNSPACED = {"ja", "zh", "th"}
Search = Callable[[str], list[str]]


def words(text: str) -> list[str]:
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text.lower()).split()


def pairs(text: str) -> list[str]:
    """Each Latin word, and each two neighbouring characters of other scripts."""
    terms: list[str] = []
    for run in re.findall(r"[a-z0-9]+|[^a-z0-9 ]+", " ".join(words(unicodedata.normalize("NFKC", text)))):
        terms += [run] if run.isascii() else [run[start : start + 2] for start in range(max(1, len(run) - 1))]
    return terms


def tokenizer(language: str) -> Callable[[str], list[str]]:
    """With Snowball's stemmer, where the language has one."""
    if language in UNSPACED:
        return pairs
    try:
        stemmer = importlib.import_module("Stemmer").Stemmer(language)
    except KeyError:
        return words
    return lambda text: list(stemmer.stemWords(words(text)))


def index(language: str, texts: dict[str, str]) -> Search:
    """Gives the names of the ten best texts for a query."""
    tantivy, terms = importlib.import_module("tantivy"), tokenizer(language)
    fields = tantivy.SchemaBuilder()
    fields.add_text_field("id", stored=True, tokenizer_name="raw")
    fields.add_text_field("text", tokenizer_name="whitespace")
    schema = fields.build()
    store = tantivy.Index(schema)
    writer = store.writer(num_threads=1)
    for name, text in texts.items():
        writer.add_document(tantivy.Document(id=name, text=" ".join(terms(text))))
    writer.commit()
    store.reload()
    searcher = store.searcher()

    def search(query: str) -> list[str]:
        clauses = [(tantivy.Occur.Should, tantivy.Query.term_query(schema, "text", term)) for term in terms(query)]
        hits = searcher.search(tantivy.Query.boolean_query(clauses), 10).hits
        return [searcher.doc(address)["id"][0] for _, address in hits]

    return search
