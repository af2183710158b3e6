"""Finds each peer, or installs it from its package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .rows import ROOT, BenchError

DEBIAN = {"bullet": "libbullet-dev", "embree": "libembree-dev"}
CONDA = {
    "jolt": ["jolt-physics=5.5"],
    "coal": ["coal=3.0", "eigen"],
    "ifcopenshell": ["ifcopenshell=0.8"],
    "pinocchio": ["pinocchio=3.9", "example-robot-data=4.4"],
}
NPM = {"web-ifc"}
PEERS = ROOT / "build/peers"


def install(peer: str, folder: Path) -> Path:
    """Returns the prefix that holds `peer`. An npm peer is pinned by the package.json in its row's `folder`."""
    if peer in DEBIAN:
        return install_from_debian(DEBIAN[peer])
    if peer in CONDA:
        return install_from_conda(peer, CONDA[peer])
    if peer in NPM:
        return install_from_npm(peer, folder)
    raise BenchError(f"no package is known for the peer {peer}")


def cmake_settings(prefixes: dict[str, Path]) -> list[str]:
    return [f"-DIMPINGE_{peer.upper()}_PREFIX={prefixes[peer]}" for peer in ("jolt", "coal") if peer in prefixes]


def run_installer(command: list[str], hint: str) -> None:
    if not shutil.which(command[0]):
        raise BenchError(f"{command[0]} is missing. {hint}")
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode != 0:
        raise BenchError(f"`{' '.join(command)}` failed. {hint}")


def install_from_debian(package: str) -> Path:
    run_installer([str(ROOT / "scripts/install-packages"), package], f"Install Debian's {package}.")
    return Path("/usr")


def holds(prefix: Path, package: str) -> bool:
    name, _, version = package.partition("=")
    return any(prefix.glob(f"conda-meta/{name}-{version or '[0-9]'}*.json"))


def install_from_conda(peer: str, packages: list[str]) -> Path:
    own = PEERS / peer
    given = [Path(prefix).resolve() for prefix in os.environ.get("IMPINGE_BENCH_PEERS", "").split(":") if prefix]
    for prefix in [*given, own]:
        if all(holds(prefix, package) for package in packages):
            return prefix
    hint = f"Install micromamba, or set IMPINGE_BENCH_PEERS to a prefix with conda-forge's {' and '.join(packages)}."
    print(f"Installing {peer} into {own}", file=sys.stderr, flush=True)
    channel = ["--override-channels", "-c", "conda-forge"]
    run_installer(["micromamba", "create", "-qy", "-p", str(own), *channel, *packages], hint)
    return own


def install_from_npm(peer: str, folder: Path) -> Path:
    own = PEERS / peer
    wanted, installed = folder / "package.json", own / "package.json"
    if (own / "node_modules" / peer).is_dir() and installed.exists() and installed.read_text() == wanted.read_text():
        return own
    own.mkdir(parents=True, exist_ok=True)
    shutil.copy(wanted, installed)
    run_installer(
        ["npm", "install", "--no-audit", "--no-fund", "--prefix", str(own)], "Install Debian's nodejs and npm."
    )
    return own
