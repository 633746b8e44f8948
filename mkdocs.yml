site_name: pieceworks
site_description: Chess and Sichuan mahjong for Python, on a Rust core
strict: true
# The site can be read from its folder, and loads nothing from elsewhere.
use_directory_urls: false
theme:
  name: material
  font: false
  features: [navigation.sections, navigation.footer, toc.follow]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: blue grey}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: blue grey}

extra_css: [style.css]
hooks: [tools/mkdocs_hooks.py]
markdown_extensions:
  - attr_list
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /examples/

nav:
  - Overview: index.md
  - Play chess:
      - Boards and moves: chess.md
      - tactics.md
      - python-chess.md
  - Change the rules:
      - pieces.md
      - variants.md
      - laws.md
      - xiangqi.md
  - Read and write games:
      - pgn.md
      - games.md
      - search.md
  - Make tables:
      - tables.md
      - columns.md
      - recipes.md
  - Analyse:
      - engines.md
      - built-in-engine.md
      - lookup.md
  - Train models:
      - training.md
      - layouts.md
      - batches.md
      - environments.md
      - tree-search.md
  - Play mahjong:
      - Tiles and hands: mahjong.md
      - The table: mahjong-table.md
      - Rules: mahjong-rules.md
      - The expert and advice: mahjong-advice.md
      - Data: mahjong-data.md
  - Draw and interact:
      - pictures.md
      - notebooks.md
  - Test your code:
      - testing.md
  # The hooks add a page for each module.
  - Reference:
      - api.md
  - The project:
      - performance.md
      - architecture.md
      - contributing.md
      - changelog.md
