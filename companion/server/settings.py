"""The settings file."""

import ssl
from contextlib import suppress
from ipaddress import ip_address
from os.path import expanduser
from pathlib import Path
from typing import Annotated

from pydantic import Field, IPvAnyNetwork

from companion.server.rate_limits import SAFE_KEY_LENGTH
from companion.store.folder import read_toml
from companion.webhooks import Target
from protocol.base import Id, Model, doc
from protocol.errors import Refusal, validate
from protocol.sharing import Way


class Tls(Model):
    """PEM files. A relative path starts at the settings file."""

    certificate: Path
    key: Path


class Settings(Model):
    """What a host may set. The defaults suit one table on one machine."""

    url: Annotated[str | None, Field(pattern=r"^https?://[^\s#?]+$"), doc("The address that players use.")] = None
    tls: Tls | None = None
    proxies: Annotated[list[IPvAnyNetwork], doc("Those besides loopback whose `X-Forwarded-For` is believed.")] = []
    max_connections: Annotated[int, Field(ge=1)] = 10_000
    commands_per_second: Annotated[float, Field(gt=0), doc("For each seat but a GM's.")] = 50
    webhooks: Annotated[dict[Id, Target], doc("The first campaign's.")] = {}
    idle_seconds: Annotated[float, Field(gt=0), doc("For how long a campaign stays open with nobody in it.")] = 900
    metrics_key: Annotated[
        str | None, Field(min_length=SAFE_KEY_LENGTH, repr=False), doc("It opens the whole server's metrics.")
    ] = None
    share_network: Annotated[bool | None, doc("Whether the GM may open the server to the local network.")] = None
    share_tunnel: Annotated[bool | None, doc("Whether the GM may start a tunnel to it.")] = None

    def is_proxy(self, peer: str) -> bool:
        with suppress(ValueError):
            address = ip_address(peer)
            return address.is_loopback or any(address in network for network in self.proxies)
        return False

    def allows(self, way: Way) -> bool:
        """A host who has given the server an address has chosen its way in, so the GM opens no other unless told."""
        allowed = self.share_network if way == "network" else self.share_tunnel
        return self.url is None if allowed is None else allowed


def read_settings(path: Path) -> Settings:
    """Read and check a settings file, or raise a Refusal that names it."""
    table = read_toml(path)
    try:
        settings = validate(Settings, {key: value for key, value in table.items() if value not in ([], {}, "")})
    except Refusal as error:
        raise Refusal("invalid", f"{path}: {error}") from None
    if tls := settings.tls:
        # Unlike Path's, this leaves the name of an unknown user as it is, to be reported as a missing file.
        certificate, key = (path.parent / expanduser(each) for each in (tls.certificate, tls.key))  # noqa: PTH111
        tls = Tls(certificate=certificate, key=key)
    return settings.model_copy(update={"tls": tls})


def tls_context(tls: Tls) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(tls.certificate, tls.key, password="")
    except OSError as error:
        raise Refusal("invalid", f"{tls.certificate} and {tls.key} do not load as a TLS pair: {error}") from None
    return context
