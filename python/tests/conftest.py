import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def project() -> Path:
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def plant_room(project: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> list[str]:
    """The example's two files, in a new working directory."""
    subprocess.run([sys.executable, project / "examples/plant_room/make.py", tmp_path], check=True)
    monkeypatch.chdir(tmp_path)
    return ["structure.ifc", "services.ifc"]
