"""`bioage train` beside AutoGluon and RealMLP, with a cold cache.

Usage: python benchmarks/peers.py SHARED PEERS_PYTHON [PANEL ...]
PEERS_PYTHON is an interpreter that has autogluon.tabular and pytabkit.
"""

import argparse
import re
import tempfile
from pathlib import Path

from harness import BIOAGE, timed, write_study

PEERS = {
    "standard": ("autogluon_peer.py", "medium_quality"),
    "thorough": ("network_peers.py", "realmlp"),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("shared", type=Path)
parser.add_argument("python")
parser.add_argument("panels", nargs="*", default=["blood", "wide"])
arguments = parser.parse_args()
shared, python = arguments.shared, arguments.python
for panel in arguments.panels:
    for effort, (script, peer) in PEERS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            study = write_study(shared, panel, folder)
            options = ["--effort", effort, "--cache", folder / "cache", "--out", folder / "clock"]
            ours = timed(BIOAGE, "train", study, *options)
        theirs = timed(python, shared / "baseline" / script, panel, peer).printed
        # The peer's own clock leaves out its start-up; ours includes it.
        seconds, *errors = re.findall(r"(\d+) s, MAE ([\d.]+), RMSE ([\d.]+)", theirs)[0]
        mae, rmse = re.findall(r"^test +\S+ +(\S+) +(\S+)", ours.printed, re.MULTILINE)[0]
        print(
            f"{panel} {effort}: MAE {mae}, RMSE {rmse}, {ours.seconds:.0f} s; {peer}: "
            f"MAE {errors[0]}, RMSE {errors[1]}, {seconds} s; "
            f"time ratio {ours.seconds / float(seconds):.2f}",
            flush=True,
        )
