"""One module for each input format. `corpus/formats.py` holds the table that picks among them."""
