"""Sphinx's settings. Build the manual with `sphinx-build -W docs OUT`."""

project = "mixteach"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary"]
html_theme = "furo"
html_title = "The mixteach manual"
html_show_copyright = html_copy_source = False
myst_heading_anchors = 3
default_role = "literal"  # docstrings put code in single backticks
autodoc_default_options = {"members": True, "member-order": "bysource"}
autodoc_typehints = "none"
autosummary_generate = False
