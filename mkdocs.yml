# The manual as a site. `./run docs` builds it into build/site.
site_name: SegmentationTrees
site_dir: build/site
use_directory_urls: false
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
exclude_docs: |
  Doxyfile
  mainpage.dox
  site/hooks.py
  __pycache__/
hooks:
  - docs/site/hooks.py
extra_css:
  - katex/katex.min.css
  - site/style.css

theme:
  name: material
  # Load nothing from the network.
  font: false
  icon:
    logo: material/file-tree
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections

markdown_extensions:
  - pymdownx.arithmatex:
      generic: true
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [Wrapping/Python]
          options:
            heading_level: 3
            members_order: source
            show_root_toc_entry: false
            show_source: false

nav:
  - Overview: index.md
  - Getting started:
      - concepts.md
      - Tutorial: tutorial.md
  - Guides:
      - training.md
      - structures.md
      - objects.md
      - blockwise.md
      - python.md
      - cpp.md
      - extending.md
  - Methods:
      - models.md
      - photo.md
      - sampling.md
      - iscra.md
      - measures.md
      - benchmarks.md
  - Reference:
      - command.md
      - python-reference.md
      - C++ reference: api/index.html
      - files.md
      - formats.md
  - Development:
      - architecture.md
      - contributing.md
      - Wrapping: wrapping.md
      - Changelog: changelog.md
