# Publishes the course and its manual on GitHub Pages. First set Settings ▸ Pages ▸ Source to GitHub Actions.
name: Website

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: website

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install ".[manual]"
      - run: mixteach site _site
      - name: Publish only a site that has its own Pyodide
        run: ls _site/pyodide-*/pyodide.asm.wasm
      - run: sphinx-build -W -d _doctrees docs _site/manual
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
