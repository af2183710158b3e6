import inspect
import re
import runpy
import shutil
from pathlib import Path
from types import FunctionType
from typing import get_type_hints

import numpy as np
import pandas
import pytest
from distributed import Client, LocalCluster

import impinge


@pytest.mark.usefixtures("plant_room")
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_python_runs(project: Path, page: str) -> None:
    blocks = re.findall(r"^```python\n(.*?)^```", (project / page).read_text(), re.DOTALL | re.MULTILINE)
    assert blocks
    exec("\n".join(blocks), {})


def test_the_robot_guide_runs(project: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(shutil.copytree(project / "examples/robot", tmp_path / "robot"))
    test_the_manuals_python_runs(project, "docs/robots.md")


@pytest.mark.usefixtures("plant_room")
def test_the_manuals_rule_file_runs(project: Path) -> None:
    page = (project / "docs/rules.md").read_text()
    whole, placed, headroom = re.findall(r"^```toml\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    Path("rules.toml").write_text(whole)
    report = impinge.clash(rules="rules.toml")
    assert {clash.rule for clash in report} == {"Services through steel", "Room around pumps", "Duplicates"}

    Path("plant.obj").write_text("o sheet\nv 0 0 0\nv 1000 0 0\nv 0 0 1000\nf 1 2 3\n")
    Path("more.toml").write_text(f"version = 1\n{placed}{headroom}")
    with pytest.warns(impinge.UncheckedWarning) as warned:
        assert impinge.clash(rules="more.toml").to_dict()["rules"][0]["mode"] == "zone"
    assert any("do not overlap at all" in str(warning.message) for warning in warned)


def public_functions() -> list[FunctionType]:
    things = [getattr(impinge, name) for name in impinge.__all__]
    things += [getattr(impinge.batch, name) for name in impinge.batch.__all__]
    things += [one for one in vars(impinge.vehicle).values() if getattr(one, "__module__", "") == "impinge.vehicle"]
    things += [member for thing in things if inspect.isclass(thing) for member in vars(thing).values()]
    functions = [thing.fget if isinstance(thing, property) else thing for thing in things]
    return [one for one in functions if inspect.isfunction(one) and one.__module__.startswith("impinge")]


def test_help_describes_every_public_function() -> None:
    ours = public_functions()
    assert len(ours) > 80
    assert [one.__qualname__ for one in ours if not one.__name__.startswith("_") and not one.__doc__] == []


def test_every_annotation_can_be_read_at_run_time() -> None:
    hints = {one.__qualname__: get_type_hints(one, localns={"pandas": pandas}) for one in public_functions()}
    assert [name for name, found in hints.items() if "return" not in found and "._" not in name] == []


def test_the_planner_goes_round_the_screen(project: Path, tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    runpy.run_path(str(project / "examples/robot/plan.py"))["main"](str(tmp_path / "plan.html"))
    assert re.search(r"meets the screen.*\n.* (\d+) of \1 segments proven free", capsys.readouterr().out)
    assert (tmp_path / "plan.html").stat().st_size > 0


def test_dask_gives_the_serial_answer(project: Path) -> None:
    example = runpy.run_path(str(project / "examples/dask_sweep.py"))
    checker = example["make_checker"]()
    states = example["random_states"](checker.robot, 3001)
    serial = example["clearances"](checker, states, threads=1)
    assert (serial < 0).any() and (serial > 0).any()
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster) as client:  # type: ignore[no-untyped-call]
        np.testing.assert_array_equal(example["sweep"](client, checker, states, chunk=500), serial)
