"""Worksheets and reports, on paper or as PDF."""
