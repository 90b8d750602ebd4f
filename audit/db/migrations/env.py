"""Runs inside the transaction of `Database.migrate`, so a failed migration changes nothing."""

from alembic import context

connection = context.config.attributes["connection"]
if connection.dialect.name == "postgresql":
    # A migration may work through many rows between two statements.
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
context.configure(connection=connection, transactional_ddl=True)
context.run_migrations()
