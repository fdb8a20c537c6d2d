#!/usr/bin/env python3
"""Apply `fairshare export` to a private Slurm cluster, and record it before and after.

    sudo ./record.py FAIRSHARE

The rig starts cluster.scn and calls this script again from inside. tests/formats/export.rs checks
that the recording reads back as target.toml.
"""

import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
CONF = Path("/etc/slurm/slurm.conf")
FILES = ("config.txt", "associations.txt", "qos.txt")


def shell(command: str, folder: Path = HERE) -> str:
    done = subprocess.run(command, shell=True, cwd=folder, text=True, capture_output=True)
    if done.returncode:
        sys.exit(f"{command}: {done.stdout}{done.stderr}")
    return done.stdout


def save_state(product: str, name: str) -> None:
    """Run the commands that the product tells an administrator to run."""
    folder = HERE / name
    folder.mkdir(exist_ok=True)
    for command in shell(f"{product} import --commands").splitlines():
        shell(command, folder)
    for path in folder.iterdir():
        if path.name not in FILES:
            path.unlink()


def edit(conf: list[str], line: str) -> list[str]:
    """Do to slurm.conf what one line of the export asks of a person."""
    if removed := re.fullmatch(r"# Remove (\S+) from (\S+)", line):
        keys = removed[1].replace(",", "|")
        return [re.sub(rf" ({keys})=\S+", "", it) if it.split()[0] == removed[2] else it
                for it in conf]
    if removed := re.fullmatch(r"# Remove (?:the line )?(\S+)", line):
        return [it for it in conf if removed[1] not in (it.split()[0], it.split("=")[0])]
    if line.startswith("#"):
        return conf
    start, *pairs = line.split()
    if not pairs:
        return [line, *edit(conf, f"# Remove {start.split('=')[0]}")]
    if all(it.split()[0] != start for it in conf):
        return [*conf, line]
    conf = edit(conf, f"# Remove {','.join(it.split('=')[0] for it in pairs)} from {start}")
    return [" ".join([it, *pairs]) if it.split()[0] == start else it for it in conf]


def inside(product: str) -> None:
    save_state(product, "before")
    before = " ".join(f"before/{name}" for name in FILES)
    export = shell(f"{product} export {before} --to target.toml")
    (HERE / "export.txt").write_text(export)
    commands, edits, removals = (part.splitlines()[1:] for part in export.split("\n\n"))
    for command in commands:
        shell(command)
    conf = CONF.read_text().splitlines()
    for line in edits:
        conf = edit(conf, line)
    CONF.write_text("\n".join(conf) + "\n")
    shell("scontrol reconfigure")
    for command in removals:
        shell(command.removeprefix("# "))
    time.sleep(5)
    save_state(product, "after")


def outside(product: str) -> int:
    step = shlex.join(["env", "-u", "LD_PRELOAD", sys.executable, __file__, product, "--inside"])
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "cluster.scn")
        scenario.write_text(f"{(HERE / 'cluster.scn').read_text()}0 run {step}\n")
        return subprocess.call([HERE.parent / "rig/record.py", scenario, Path(folder, "case")])


if __name__ == "__main__":
    if "--inside" in sys.argv:
        inside(shlex.quote(sys.argv[1]))
    else:
        sys.exit(outside(str(Path(sys.argv[1]).resolve())))
