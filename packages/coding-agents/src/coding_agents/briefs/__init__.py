"""Briefs and milestone plans. Import the module that you need: only some of them load the Markdown parser."""
