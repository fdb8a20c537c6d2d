site_name: Our cluster
theme:
  name: mkdocs
  highlightjs: false
extra_javascript: [fairshare/fairshare-explorer.js]
exclude_docs: fairshare/lessons/
