"""Apache Nutch: its filter files, its conf folder and its normalisers."""
