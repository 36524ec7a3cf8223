"""Can a way of life be told from an outline? `python -m tests.studies.silhouettes FOLDER SAVE...`

It writes a black silhouette of each living species of the saved runs into the folder, numbered in
a shuffled order, and `sheet.png` with all of them. The answers go beside the folder, in
`FOLDER-key.csv`, so that the folder can be handed to someone who is to sort them.
"""

import argparse
import csv
import math
import os
import random
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from sandbox.storage.sources import open_source
from sandbox.ui.worlds.islands.creature import portrait
from sandbox.ui.worlds.islands.look import GREY, look_of_genome
from sandbox.worlds.islands.observe.field_guide import summaries
from sandbox.worlds.islands.observe.tables import species_table

SIDE, COLUMNS = 240, 6
SHOWN_GENES = ("size", "carnivory", "fins", "neck", "wings")


def way_of_life(habitat, food):
    if habitat in ("sea", "air"):
        return "swimmer" if habitat == "sea" else "flier"
    if food in ("prey", "carrion"):
        return "hunter"
    return "browser" if food == "canopy" else "grazer"


def silhouette(look, side=SIDE):
    """Draw a portrait in black on white."""
    picture = portrait(look, side, has_shadow=False).copy()
    with QPainter(picture) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(picture.rect(), Qt.GlobalColor.black)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
        painter.fillRect(picture.rect(), Qt.GlobalColor.white)
    return picture


def living_species(save, least):
    """Yield the look that each species has in the field guide, and its line of the key."""
    run = open_source(save).simulation
    table = species_table(run.state, run.params)
    for number, summary in enumerate(summaries(run.state, run.params)):
        if table["count"][number] >= least:
            row = {name: column[number] for name, column in table.items()}
            line = {"answer": way_of_life(row["habitat"], row["food"]), "run": Path(save).stem}
            line |= {name: row[name] for name in ("name", "count", "habitat", "food")}
            line |= {name: round(row.get(name, 0)) for name in SHOWN_GENES}
            yield look_of_genome(summary.genome, GREY, run.params.genetics != "haploid"), line


def write_trial(folder, species):
    folder.mkdir(parents=True)
    random.Random(0).shuffle(species)
    rows = math.ceil(len(species) / COLUMNS)
    sheet = QImage(COLUMNS * SIDE, rows * SIDE, QImage.Format.Format_RGB32)
    sheet.fill(Qt.GlobalColor.white)
    with QPainter(sheet) as painter:
        for at, (look, _) in enumerate(species):
            picture, (row, column) = silhouette(look), divmod(at, COLUMNS)
            picture.save(str(folder / f"{at + 1:02}.png"))
            painter.drawImage(column * SIDE, row * SIDE, picture)
            painter.drawText(column * SIDE + 8, row * SIDE + 20, str(at + 1))
    sheet.save(str(folder / "sheet.png"))
    key = folder.with_name(f"{folder.name}-key.csv")
    with key.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["number", *species[0][1]])
        writer.writeheader()
        writer.writerows({"number": at + 1} | line for at, (_, line) in enumerate(species))
    return key


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("saves", nargs="+")
    parser.add_argument("--least", type=int, default=1, help="members that a species must have")
    args = parser.parse_args()
    if args.folder.exists():
        parser.error(f"{args.folder} exists already")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    _ = QGuiApplication([])
    species = [each for save in args.saves for each in living_species(save, max(args.least, 1))]
    if not species:
        parser.error("those runs have no living species of that size")
    key = write_trial(args.folder.resolve(), species)
    print(f"{len(species)} silhouettes are in {args.folder}, and the answers are in {key}")


if __name__ == "__main__":
    main()
