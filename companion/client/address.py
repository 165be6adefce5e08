"""From the link that a person has to the socket and the key."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Self
from urllib.parse import parse_qs, urlsplit

from protocol.errors import Refusal

_SCHEMES = {"http": "ws", "https": "wss", "ws": "ws", "wss": "wss"}


@dataclass(frozen=True)
class Address:
    """Where a server listens."""

    socket: str
    loopback: bool
    key: str | None = field(repr=False)

    @classmethod
    def parse(cls, link: str) -> Self:
        """Read `HOST:PORT`, or an http or ws address, which may end in `#key=KEY`. An error never quotes the link."""
        link = link.strip()
        try:
            url = urlsplit(link if "://" in link else f"http://{link}")
            scheme, host, _ = _SCHEMES[url.scheme], url.hostname or "", url.port
        except (KeyError, ValueError):
            host = ""
        if not host:
            raise Refusal("invalid", "That is not a server's link, such as http://127.0.0.1:8765/#key=KEY.")
        prefix = re.sub(r"/(ws|[^/]*\.html)?$", "", url.path)
        key = parse_qs(url.fragment).get("key", [""])[0] or None
        return cls(f"{scheme}://{url.netloc}{prefix}/ws", _is_loopback(host), key)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
