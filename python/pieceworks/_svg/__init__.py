"""Pictures, as SVG.

A picture holds no ids, style sheets, scripts or links, so any number can share a page.
"""
