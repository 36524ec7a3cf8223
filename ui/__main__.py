"""`python -m sandbox.ui` is the `demiurge` command."""

from .cli import main

if __name__ == "__main__":
    main()
