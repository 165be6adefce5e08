"""Reaching a database for the first time: its schema, its URL, and the password that must show nowhere."""

import logging
import socket
import subprocess
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote

import psycopg
import pytest

from companion.store.directory import NO_LIMITS
from companion.store.postgres import PostgresDirectory
from companion.store.postgres.address import Address
from protocol.errors import Refusal

PARTS = "xyzzy", "plugh"
ODD = "xyzzy@/:?#&= '\\%é plugh"


def refusal_of(call, *arguments):
    """Its message, once no part of the password is found in it or in any error behind it."""
    with pytest.raises(Refusal) as refused:
        call(*arguments)
    error, shown = refused.value, ""
    while error:
        shown += repr(error) + "".join(traceback.format_exception(error))
        error = error.__context__
    assert not [part for part in PARTS if part in shown]
    return refused.value.message


def test_servers_that_start_at_once_make_one_schema_and_touch_no_other(database, tmp_path):
    with ThreadPoolExecutor(5) as threads:
        for directory in threads.map(lambda _: PostgresDirectory(database, tmp_path), range(5)):
            with closing(directory):
                assert directory.campaigns() == []
    with psycopg.connect(database) as connection:
        ours = "SELECT DISTINCT schemaname FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')"
        assert connection.execute(ours).fetchall() == [("companion",)]
    assert not list(tmp_path.iterdir())


def test_a_newer_schema_is_refused(in_postgres):
    in_postgres.sql("UPDATE version SET number = 2")
    assert "has schema version 2, and this release reads 1" in refusal_of(in_postgres.another)


def test_a_plain_user_with_an_odd_password_needs_only_a_schema_of_its_own(postgres, database, tmp_path):
    name = database.rpartition("/")[2]
    urls = [
        f"postgresql://{name}:{quote(ODD, safe='')}@127.0.0.1:{postgres.port}/{name}",
        f"postgres://127.0.0.1:{postgres.port}/{name}?user={name}&password={quote(ODD, safe='')}",
        psycopg.conninfo.make_conninfo(host="127.0.0.1", port=postgres.port, user=name, password=ODD),
    ]
    with psycopg.connect(database, autocommit=True) as admin:
        admin.execute(f"CREATE USER {name} PASSWORD {psycopg.sql.quote(ODD)}")
        assert "could not be made: permission denied" in refusal_of(PostgresDirectory, urls[0], tmp_path)
        admin.execute(f"CREATE SCHEMA companion AUTHORIZATION {name}")
    for number, url in enumerate(urls):
        with closing(PostgresDirectory(url, tmp_path)) as directory:
            directory.create(f"c{number}", f"key {number}", NO_LIMITS)
            assert len(directory.campaigns()) == number + 1


@pytest.mark.parametrize(
    "url",
    [
        "",
        "xyzzy",
        "postgresql://ann:xyzzy@plugh@HOST/db",
        "postgresql://ann:xyzzy/plugh@HOST/db",
        "postgresql://ann:1/xyzzy@HOST/db",
        "postgresql://ann:xyzzy/a?plugh@HOST/db",
        "postgresql://ann:xyzzy%plugh@HOST/db",
        "postgresql://ann:xyzzy%FFplugh@HOST/db",
        "postgresql://ann:xyzzy\udcffplugh@HOST/db",
        "postgresql://ann:xyzzy@[::1/db",
        "postgresql://ann:xyzzy",
        "postgresql://HOST?password=xyzzy@plugh",
        "postgresql://HOST:5432?password=xyzzy@plugh",
        "postgresql://HOST/db?password=xyzzy&plugh",
        "postgresql://HOST/db?password=xyzzy&plugh=1",
        "postgresql+psycopg://ann:xyzzy@HOST/db",
        "postgresql:/ann:xyzzy@HOST/db?sslmode=require",
        "postgresql://HOST?user=ann@work&password=xyzzy",
        "postgresql://HOST/db&password=xyzzy",
        "host=HOST;Password=xyzzy",
        "host=HOST user= password=xyzzy",
        "host=HOST password=xyzzy plugh",
        "host=HOST password='xyzzy plugh",
    ],
)
def test_a_url_that_would_be_misread_is_refused_before_any_connection(url):
    assert "URL cannot be read" in refusal_of(Address, url)


def test_a_database_that_cannot_be_reached_says_why(postgres, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "psycopg")
    here = f"127.0.0.1:{postgres.port}"
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for url, why in {
            f"postgresql://companion:xyzzy@{here}/postgres": "refused the user or the password",
            f"postgresql://{here}/postgres?user=companion&password=xyzzy@plugh": "refused the user or the password",
            f"host=127.0.0.1 port={postgres.port} user=ann password='xyzzy plugh'": "refused the user",
            f"postgresql://companion@{here}/postgres": "needs a password",
            postgres.url("absent"): "no such database",
            postgres.url() + "?sslmode=require": "TLS",
            postgres.url() + "?sslmode=maybe": "wrong value",
            postgres.url() + "?connect_timeout=soon": "wrong value",
            f"postgresql://companion:xyzzy@127.0.0.1:{unused.getsockname()[1]}/postgres": "nothing answers",
        }.items():
            assert why in refusal_of(PostgresDirectory, url, tmp_path)
    assert caplog.text and not [part for part in (*PARTS, postgres.password) if part in caplog.text]


def test_without_the_driver_only_postgresql_is_refused():
    script = """if True:
        import sys
        sys.modules["psycopg"] = None
        import companion.cli, companion.store.folder_directory
        print("started")
        import companion.store.postgres
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "started\n" and "needs the extra `postgres`" in done.stderr


def test_a_server_keeps_no_connection_to_a_standby(in_postgres, postgres):
    """After a failover, the database's name may lead to one for a while. It takes connections, and never a write."""
    name, server = in_postgres.url.rpartition("/")[2], in_postgres.directory
    with psycopg.connect(postgres.url(), autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        admin.execute("SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = %s", [name])
        why = refusal_of(server.beat)
        with closing(PostgresDirectory(f"{in_postgres.url}?target_session_attrs=any", in_postgres.folder)) as reader:
            assert reader.backup("c", in_postgres.folder / "copy") == []
        admin.execute(f"ALTER DATABASE {name} RESET default_transaction_read_only")
    assert server.beat() and "read-only" in why
