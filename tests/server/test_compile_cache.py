"""Starting from an install that cannot be written, and where compiled code is then kept."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import disks

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX modes")

ROOT = Path(__file__).parents[2]
KERNEL = """
from companion.geometry.kernels.cache import compile_cached

@compile_cached
def double(x):
    return 2 * x

assert double(2) == 4
print(double.stats.cache_path, len(double.stats.cache_hits))
"""


def python(folder, *args, before=(), **variables):
    """Run with no home. A file stands in the way of each folder, which stops root too."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))}
    env |= {"HOME": os.devnull, "TMPDIR": str(folder / "tmp"), **variables}
    done = subprocess.run([*before, sys.executable, *args], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def lay_out(folder):
    (folder / "kernel.py").write_text(KERNEL, encoding="utf-8")
    (folder / "__pycache__").touch()
    (folder / "tmp").mkdir()
    (folder / "tmp").chmod(0o1777)
    return folder


@pytest.fixture
def install(tmp_path):
    return lay_out(tmp_path)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """An install that has been run once, and what that printed."""
    install = lay_out(tmp_path_factory.mktemp("install"))
    return install, python(install, "kernel.py")


@pytest.fixture
def cached(first_run, tmp_path):
    """That install. It is put back as it was, and in the same place, since a cache goes by the path."""
    install, _ = first_run
    shutil.copytree(install, tmp_path / "copy")
    yield install
    shutil.rmtree(install)
    (tmp_path / "copy").rename(install)


def ours(install):
    return install / "tmp" / f"vtt-companion-{os.geteuid()}"


def test_the_whole_server_loads_with_nowhere_of_its_own_to_write(install):
    shutil.copytree(ROOT / "companion", install / "companion", ignore=shutil.ignore_patterns("__pycache__"))
    for package in list((install / "companion").rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    code = "import companion.server.startup as s; print(s.__file__, s.geometry.is_compiled())"
    assert python(install, "-c", code) == [str(install / "companion/server/startup.py"), "False"]


def test_the_cache_falls_back_to_a_private_temporary_folder(first_run, cached):
    (first, missed), (second, hit) = first_run[1], python(cached, "kernel.py")
    assert (Path(first).parent, second, missed, hit) == (ours(cached), first, "0", "1")
    assert ours(cached).stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("how", ["its mode", "its parent's mode", "its owner", "a link"])
def test_a_cache_that_others_could_have_written_is_not_loaded(cached, how):
    if how == "its mode":
        ours(cached).chmod(0o777)
    elif how == "its parent's mode":
        (cached / "tmp").chmod(0o777)
    elif how == "a link":
        (shared := cached / "shared").mkdir()
        shared.chmod(0o777)
        ours(cached).symlink_to(ours(cached).rename(shared / "cache"))
    elif os.geteuid() == 0:
        os.chown(ours(cached), 65534, 65534)
    else:
        pytest.skip("only root can give a folder away")
    assert python(cached, "kernel.py") == ["None", "0"]


def test_a_chosen_cache_is_used_only_while_it_is_safe(install):
    chosen = {"NUMBA_CACHE_DIR": str(install / "chosen")}
    folder = Path(python(install, "kernel.py", **chosen)[0])
    assert folder.parent == install / "chosen"
    folder.chmod(0o1777)
    fallback, hits = python(install, "kernel.py", **chosen)
    assert (Path(fallback).parent, hits) == (ours(install), "0")


def test_a_full_disk_costs_only_the_cache(install):
    (chosen := install / "chosen").mkdir()
    assert python(install, "kernel.py", before=disks.full(chosen), NUMBA_CACHE_DIR=str(chosen))[1] == "0"
