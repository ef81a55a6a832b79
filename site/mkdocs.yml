# The skeleton of a generated site. `passflow site` adds the name, language and navigation.
site_name: passflow
docs_dir: docs
use_directory_urls: false # so that links work from file://

theme:
  name: material
  language: en
  font: false # web fonts would be an outside request
  favicon: assets/icon.svg
  icon:
    logo: material/source-branch
  features:
    - navigation.tabs
    - navigation.indexes
    - navigation.sections
    - navigation.top
    - content.tabs.link
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: indigo
      toggle: { icon: material/weather-night, name: dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle: { icon: material/weather-sunny, name: light }

plugins:
  - search:
      lang: en
      # assets/search.js does the searching. This only splits the words that are highlighted.
      separator: '\s+'

markdown_extensions:
  - attr_list
  - md_in_html
  - tables
  - toc:
      permalink: true
      toc_depth: 3
  - pymdownx.highlight:
      use_pygments: false
  - pymdownx.superfences:
      custom_fences:
        # Not the class `mermaid`, for which the theme would fetch mermaid from the web.
        - { name: mermaid, class: diagram }
  - pymdownx.tabbed:
      alternate_style: true

extra:
  generator: false
  polyfills: [assets/search.js]
extra_css: [assets/reading.css, assets/diagrams.css, assets/site.css]
extra_javascript: [assets/words.js, assets/base.js, assets/reading.js, assets/diagrams.js]
