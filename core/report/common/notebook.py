"""What a result gives a notebook to show."""

from markupsafe import Markup

# An untrusted notebook removes styles, drawings, frames and scripts, but keeps the attribute `style`. So the plain
# answer shows unless the style element just before it has survived. MathJax, which would read the text between
# two dollar signs as a formula, skips the first class in version 2 and the second in later versions.
_OUTPUT = Markup(
    '<div class="tex2jax_ignore mathjax_ignore">'
    "<style>style + .lp-plain {{ display: none }} style + .lp-plain + div {{ display: block !important }}"
    # JupyterLab sets every cell of a table to the right.
    ".lp-plain + div :is(.lp-overview, .lp-paths) :is(th, td):not(.lp-number) {{ text-align: left !important }}</style>"
    '<div class="lp-plain">{plain}<p><i>Trust this notebook, or run the cell again, to see the full view.</i></p></div>'
    '<div style="display: none">{full}</div></div>'
)


def notebook_output(full: str, plain: str) -> str:
    """`full` is HTML. `plain` is text, or `Markup` that can be read without its styles."""
    if not isinstance(plain, Markup):
        plain = Markup('<div style="white-space: pre-wrap; font-family: monospace">{}</div>').format(plain)
    return str(_OUTPUT.format(full=Markup(full), plain=plain))
