"""The Plots dock, with its pages of metrics, populations and traits."""
