"""A short lesson on three species, of which the two that look alike are not the two sisters."""


def _species(step, name, parent, fur, dna):
    parent = f'parent = "{parent}"' * bool(parent)
    return f"""
[[edits]]
step = {step}
edit = "populate"

[[edits.species]]
name = "{name}"
hue = 40
{parent}
genomes = ["fur: {fur}\\ndna: {dna}\\nalways -> rest"]
creatures = ["x=100 y=100 energy=4000"]
"""


SPECIMENS = f"""
world = "islands"
defaults = "0.3"
stop_at = 30
params = {{ genetics = "diploid", map = "plain", width = 320, height = 320, founders = 0 }}

{_species(0, "Elder", "", 80, "0")}
{_species(10, "Younger", "Elder", 20, "ff")}
{_species(20, "Youngest", "Younger", 80, "fff")}

[lesson]
specimens = {{ count = 3, traits = [{{ gene = "fur", above = 45, words = ["thin", "thick"] }}] }}

[[lesson.steps]]
title = "Run"
view = {{ speed = 3000 }}
run = true

[[lesson.steps]]
title = "Traits"
specimens = "traits"
question = "Build a tree from the traits."
tree = true

[[lesson.steps]]
title = "DNA"
specimens = "dna"
question = "Build a tree from the DNA."
tree = true
answer = {{ specimens = "dna tree" }}

[[lesson.steps]]
title = "Sister"
specimens = "dna"
question = "Which is the sister of A?"
choices = ["B", "C"]
answer = {{ specimens = "sister" }}

[[lesson.steps]]
title = "True tree"
specimens = "true tree"

[[lesson.steps]]
title = "World"
"""
