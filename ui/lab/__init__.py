"""The lab in the window, and the figures, films and pages that leave it."""
