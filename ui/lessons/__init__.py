"""Taking a lesson in the window, and looking through a class's hand-ins."""
