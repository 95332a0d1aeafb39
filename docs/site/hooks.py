"""MkDocs hooks that build a self-contained site from pages that are also readable in the repository."""

import html
import json
import re
import subprocess
import sys
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

REPOSITORY = Path(__file__).resolve().parents[2]
DOCS_DIRECTORY = REPOSITORY / "docs"
DOXYGEN_DIRECTORY = REPOSITORY / "build/api"
ENVIRONMENT = Path(sys.prefix)
KATEX_DIRECTORY = ENVIRONMENT / "lib/node_modules/katex/dist"
RENDER_SCRIPT = """
const katex = require(process.argv[1]);
const render = ([latex, displayMode]) => katex.renderToString(latex, { displayMode });
console.log(JSON.stringify(JSON.parse(process.argv[2]).map(render)));
"""
# The pages whose source is outside docs/.
SOURCE_BY_PAGE = {
    "index.md": REPOSITORY / "README.md",
    "contributing.md": REPOSITORY / "CONTRIBUTING.md",
    "changelog.md": REPOSITORY / "CHANGELOG.md",
    "wrapping.md": REPOSITORY / "Wrapping/README.md",
}
PAGE_BY_SOURCE = {source: page for page, source in SOURCE_BY_PAGE.items()}

LINK_OR_CODE_BLOCK = re.compile(r"(?s:```.*?```)|\[(?P<text>[^][]*)\]\((?P<path>[^:()#\s]+)(?P<anchor>#[\w-]+)?\)")
COMMENTED_DIRECTIVE = re.compile(r"<!-- (::: \S+) -->")
FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.DOTALL)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the pages outside docs/, Doxygen's output, and KaTeX's style sheet and fonts."""
    for page, source in SOURCE_BY_PAGE.items():
        files.append(File.generated(config, page, abs_src_path=str(source)))
    for path in DOXYGEN_DIRECTORY.rglob("*.*"):
        files.append(File.generated(config, f"api/{path.relative_to(DOXYGEN_DIRECTORY)}", abs_src_path=str(path)))
    for path in (KATEX_DIRECTORY / "katex.min.css", *KATEX_DIRECTORY.glob("fonts/*.woff2")):
        files.append(File.generated(config, f"katex/{path.relative_to(KATEX_DIRECTORY)}", abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Convert repository links to site links, and enable the mkdocstrings directives."""
    source = SOURCE_BY_PAGE.get(page.file.src_uri, DOCS_DIRECTORY / page.file.src_uri)

    def convert_link(match: re.Match[str]) -> str:
        if match["path"] is None:
            return match[0]
        target = (source.parent / match["path"]).resolve()
        if not target.exists():
            raise PluginError(f"{source} links to {match['path']}, which does not exist")
        if target not in PAGE_BY_SOURCE and not target.is_relative_to(DOCS_DIRECTORY):
            # Source files are not part of the site.
            return match["text"]
        site_path = PAGE_BY_SOURCE.get(target) or target.relative_to(DOCS_DIRECTORY)
        return f"[{match['text']}]({site_path}{match['anchor'] or ''})"

    return COMMENTED_DIRECTIVE.sub(r"\1", LINK_OR_CODE_BLOCK.sub(convert_link, markdown))


def on_page_content(content: str, **_: object) -> str:
    """Render the formulas with KaTeX. Invalid LaTeX fails the build."""
    formulas = [(html.unescape(latex), tag == "div") for tag, latex in FORMULA.findall(content)]
    if not formulas:
        return content
    command = [ENVIRONMENT / "bin/node", "--eval", RENDER_SCRIPT, KATEX_DIRECTORY / "katex.js", json.dumps(formulas)]
    rendered = iter(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))
    return FORMULA.sub(lambda _: next(rendered), content)
