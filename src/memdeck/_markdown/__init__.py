"""Markdown as facts: documents, outlines, links and the splices that edit them."""
