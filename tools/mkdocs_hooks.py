"""What the site has beyond docs/: the pages at the root, the examples and the reference.

Pages link to each other as they lie in the repository, and those links are turned into the site's.
"""

import posixpath
import re
from pathlib import Path

import reference
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parent.parent
# From a path in the repository to the site's, for what is outside docs/.
MOVED = {
    "README.md": "index.md",
    "CONTRIBUTING.md": "contributing.md",
    "CHANGELOG.md": "changelog.md",
}
MOVED |= {
    f"examples/{path.name}": f"examples/{path.stem}.md" for path in ROOT.glob("examples/*.py")
}
MOVED |= {
    f"examples/{path.name}": f"examples/{path.name}" for path in ROOT.glob("examples/*.ipynb")
}
HOMES = {site: home for home, site in MOVED.items()}

LINK = re.compile(r'(\]\(|<img src=")(?!\w+:|#)([^)"#\s]+)')
MODULES_HERE = "<!-- modules -->"
# Room for lines of 100 characters, and names in tables left whole.
STYLE = ".md-grid { max-width: 72rem } .md-typeset td code { word-break: normal }"


def page_of(module: str) -> str:
    return f"reference/{module}.md"


def on_config(config: MkDocsConfig) -> None:
    [section] = [item["Reference"] for item in config.nav if "Reference" in item]
    section += [{module.__name__: page_of(module.__name__)} for module in reference.modules()]


def on_files(files: Files, config: MkDocsConfig) -> None:
    for home, site in MOVED.items():
        text = (ROOT / home).read_text(encoding="utf-8")
        if home.endswith(".py"):
            text = f"# {home}\n\n````python\n{text}````\n"
        files.append(File.generated(config, site, content=text))
    files.append(File.generated(config, "style.css", content=STYLE))
    for module, text in reference.pages().items():
        files.append(File.generated(config, page_of(module), content=text))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    here = page.file.src_uri
    if here.startswith(("reference/", "examples/")):
        return markdown

    def on_the_site(link: re.Match[str]) -> str:
        folder = posixpath.dirname(HOMES.get(here, f"docs/{here}"))
        target = posixpath.normpath(posixpath.join(folder, link[2]))
        if not (ROOT / target).exists():
            raise FileNotFoundError(f"{here} links to {link[2]}, which is not in the repository")
        target = MOVED.get(target) or posixpath.relpath(target, "docs")
        return link[1] + posixpath.relpath(target, posixpath.dirname(here) or ".")

    # A repository's page wants the bar escaped even in a table's code, and MkDocs would show that.
    markdown = re.sub(r"(?m)^\|.*", lambda row: row[0].replace("\\|", "|"), markdown)
    return LINK.sub(on_the_site, markdown).replace(MODULES_HERE, module_table())


def module_table() -> str:
    rows = ["| Module | Has |", "|---|---|"]
    for module in reference.modules():
        summary = module.__doc__.partition("\n")[0]
        rows.append(f"| [`{module.__name__}`]({page_of(module.__name__)}) | {summary} |")
    return "\n".join(rows)
