"""Bundled data sets, the table reader, missing values and scaling."""
