"""A companion server for virtual tabletops that decides who has noticed whom."""

from pathlib import Path


def web_root() -> Path:
    """The folder of browser files: inside the package once installed, and `client-demo` in a checkout."""
    package = Path(__file__).parent
    installed = package / "web"
    return installed if installed.is_dir() else package.parent / "client-demo"
