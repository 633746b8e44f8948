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
  - Chess:
      - Boards and moves: chess.md
      - tactics.md
      - pieces.md
      - variants.md
      - laws.md
      - xiangqi.md
      - python-chess.md
  - Games and tables:
      - pgn.md
      - games.md
      - tables.md
      - columns.md
      - search.md
      - recipes.md
  - Engines and look-ups:
      - engines.md
      - built-in-engine.md
      - lookup.md
  - Training:
      - training.md
      - layouts.md
      - batches.md
      - position-batches.md
      - environments.md
      - tree-search.md
  - Mahjong:
      - Tiles and hands: mahjong.md
      - The table: mahjong-table.md
      - House rules: mahjong-house-rules.md
      - The expert and advice: mahjong-advice.md
      - Data: mahjong-data.md
  - Pictures:
      - pictures.md
      - notebooks.md
  - Testing:
      - testing.md
  # The hooks add a page for each module.
  - Reference:
      - api.md
  - The project:
      - performance.md
      - architecture.md
      - contributing.md
      - changelog.md
