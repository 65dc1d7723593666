"""The parts of generate.py. Each `page` gives a title and then blocks of Markdown."""
