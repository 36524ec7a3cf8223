"""The scene, tools and genome view of Orbiters."""
