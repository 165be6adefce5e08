"""The database's URL, and why it could not be reached. Nothing here repeats the URL, or what libpq says of it.

libpq quotes what it cannot parse, and takes parts of a badly written password for the host, port or database.
"""

import re
from collections.abc import Mapping
from contextlib import suppress

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from protocol.errors import Refusal

_DEFAULTS: dict[str, str | int] = {
    "fallback_application_name": "vtt-companion",
    "connect_timeout": 2,
    "target_session_attrs": "read-write",  # A connection to a standby would be kept, and refuse every write.
    "keepalives_idle": 30,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
_URL = re.compile(r"postgres(?:ql)?://(?:(?P<user>[^@/]*)@)?(?P<place>[^?]*)")
"""As libpq cuts it: the first @ before any / ends the user and password."""
_CAUSES = {
    "authentication failed": "it refused the user or the password",
    "no password supplied": "it needs a password",
    'database ".*" does not exist': "there is no such database. Make it first, with createdb",
    'role ".*" (does not exist|is not permitted)': "it does not let that user in",
    "permission denied for database": "the user may not connect to that database",
    "pg_hba.conf": "its pg_hba.conf does not let this user in from this machine",
    "too many|connection slots": "it has no connection to spare",
    "the database system is": "it is starting or stopping",
    "read-only": "it is read-only. To make a backup all the same, add target_session_attrs=any to the URL",
    "resolve host|translate host": "its host name is unknown",
    "timeout expired": "it does not answer",
    "Connection refused|No such file|unreachable|No route": "nothing answers at that host and port",
    "SSL|certificate": "TLS could not be set up as sslmode asks",
    "invalid .*value|bad value": "an option in the URL has a wrong value",
}
"""By what libpq or PostgreSQL says."""


class Address:
    """Takes a URL, or libpq's `key=value` form."""

    def __init__(self, url: str) -> None:
        given = None
        with suppress(psycopg.Error, UnicodeError):  # Raised from in here, a Refusal would carry that error along.
            given = conninfo_to_dict(url)
        if not given or _is_misread(url, given):
            raise Refusal(
                "invalid",
                "The database's URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, and "
                "percent-encode any sign in the password, as %40 for @ and %2F for /.",
            )
        self.conninfo = make_conninfo("", **{**_DEFAULTS, **given, "client_encoding": "UTF8"})


def _is_misread(url: str, given: Mapping[str, object]) -> bool:
    """Whether some of a password would go out as the name of a user, host or database."""
    if (parts := _URL.match(url)) and ("@" in parts["place"] or re.search("[?&]password=", parts["user"] or "")):
        return True
    names = " ".join(str(given.get(key, "")) for key in ("user", "host", "dbname"))
    return bool(re.search("(?i)password=|://", names)) or not re.fullmatch("[0-9,]*", str(given.get("port", "")))


def why_unreachable(error: Exception) -> str:
    causes = (cause for said, cause in _CAUSES.items() if re.search(said, str(error)))
    return next(causes, "the connection failed. Give psql the same URL to see why")
