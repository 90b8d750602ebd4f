import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel

from audit.db.database import Database
from audit.settings import Settings, SettingsError
from tests.support.service import Harness


def test_the_migrations_build_exactly_the_tables_in_the_code(harness):
    with harness.database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": False})
        assert compare_metadata(context, SQLModel.metadata) == []


def test_a_database_from_a_newer_release_is_left_alone(harness):
    with harness.database.write() as session:
        session.connection().execute(text("UPDATE alembic_version SET version_num = 'future'"))
    with pytest.raises(SettingsError, match="newer"):
        harness.database.migrate()


@pytest.mark.parametrize("url", ["mysql://user:hunter2@db/x", "hunter2", "sqlite://"])
def test_a_bad_database_address_is_named_without_its_password(url):
    with pytest.raises(SettingsError, match="SITEAUDIT_DATABASE_URL") as raised:
        Database.open(Settings(database_url=url))
    assert "hunter2" not in str(raised.value)


def test_the_generated_secret_lasts_across_starts(open_harness):
    assert open_harness().service.secret == open_harness().service.secret


def test_the_database_file_is_private():
    assert Database.open(Settings()).file.stat().st_mode & 0o077 == 0


def test_postgresql_is_reached_through_pgbouncer(pgbouncer_url):
    harness = Harness(database_url=pgbouncer_url)
    browser = harness.browser()
    # More reads than it takes for the driver to prepare a statement.
    links = [harness.finished(f"https://site{n}.example/", None) for n in range(8)]
    assert all(browser.get(f"/r/{link}").status_code == 200 for link in links)
