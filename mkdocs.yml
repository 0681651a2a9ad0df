site_name: Skerry
site_dir: build/manual
strict: true
use_directory_urls: false # so that it opens from a disk
theme:
  name: readthedocs
  highlightjs: false # which would come from a CDN
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.snippets:
      check_paths: true
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [analysis]
          options:
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
nav:
  - index.md
  - tutorial.md
  - How-to:
      - install.md
      - worlds.md
      - behaviour.md
      - landscapes.md
      - ecology.md
      - experiments.md
      - analysis.md
      - viewer.md
      - library.md
      - tasks.md
      - cluster.md
      - contributing.md
  - Reference:
      - glossary.md
      - world.md
      - config.md
      - record.md
      - api.md
      - forecast.md
  - Explanation:
      - results.md
      - islands.md
      - performance.md
      - architecture.md
