"""Whether each lesson shows its point, and its control does not.

    python -m tests.studies.lessons selection drift

A file here holds the study of one lesson or of a few, and lists them by name in `STUDIES`. A study
is a function of the command's options. docs/research/studies/lessons.md explains the criteria.
"""
