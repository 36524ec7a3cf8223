"""The lesson editor: a panel of forms over a draft."""
