"""Reads whole databases, to look for what should not be there."""

from sqlalchemy import create_engine, inspect, text

URL_TABLES = (
    "site",
    "page_url",
    "cited_url",
    "cached_url",
    "prospect",
    "prospect_list",
    "cached_answer",
    "private_part",
)


def everything_stored(database, *, apart_from=()):
    """Every row of every table, the jobs' included, as text."""
    engines = [database.engine]
    if database.file:
        jobs = database.file.parent.glob("*-jobs.sqlite3")
        engines += [create_engine(f"sqlite:///{file}") for file in jobs]
    lines = []
    for engine in engines:
        with engine.connect() as connection:
            inspector = inspect(connection)
            for schema in {*inspector.get_schema_names()} - {"information_schema"}:
                for table in {*inspector.get_table_names(schema)} - {*apart_from}:
                    rows = connection.execute(text(f'SELECT * FROM "{schema}"."{table}"'))
                    lines += [f"{table}: {row._asdict()}" for row in rows]
    return "\n".join(lines)
