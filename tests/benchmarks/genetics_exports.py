"""What a VCF file and a tree sequence cost: `python -m tests.benchmarks.genetics_exports`

Time is processor time, on one thread. Memory is the peak that tracemalloc sees in a second export.
"""

import time
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

import sandbox
from sandbox.analysis.exports.vcf import write_vcf
from sandbox.util.files import MEGABYTE

LARGE = {"map": "plain", "width": 16_000, "height": 16_000, "founders": 70_000}
CASES = {"small": (20_000, {}), "large": (300, LARGE | {"population_limit": 400_000})}


def timed(do):
    began = time.process_time()
    result = do()
    return result, time.process_time() - began


def peak(do):
    tracemalloc.start()
    do()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most / MEGABYTE


def measure(name, turns, params, path):
    run = sandbox.start("islands", 1, threads=1, **params)
    run.advance(1)
    _, playing = timed(lambda: run.advance(turns - 1))
    living, births = run.metrics["creatures"], run.metrics["births"]
    print(f"{name}: {turns:,} turns in {playing:.1f} s, {births:,} births, {living:,} living")

    def write():
        write_vcf(run._timeline.simulation, run.future, path)

    seconds, size = timed(write)[1], path.stat().st_size / MEGABYTE
    print(f"  VCF file: {size:,.0f} MB in {seconds:.2f} s, with {peak(write):,.0f} MB of memory")
    print(f"  VCF text: {timed(run.vcf)[1]:.2f} s, with {peak(run.vcf):,.0f} MB of memory")
    trees, seconds = timed(run.tree_sequence)
    size, memory = trees.nbytes / MEGABYTE, peak(run.tree_sequence)
    print(f"  tree sequence: {size:,.0f} MB in {seconds:.1f} s, with {memory:,.0f} MB of memory")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for name, (turns, params) in CASES.items():
            measure(name, turns, params, Path(folder) / "living.vcf")
