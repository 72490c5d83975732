"""A calculation as an Excel workbook whose formulas recompute it."""
