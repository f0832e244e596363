import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


@pytest.fixture
def migrate(transactional_db, tmp_path):
    """Takes an empty database of its own forwards, and gives its models at that point."""
    usual, name = connection.connection, connection.settings_dict["NAME"]
    connection.connection, connection.settings_dict["NAME"] = None, str(tmp_path / "old.sqlite3")
    yield lambda target: MigrationExecutor(connection).migrate([target]).apps.all_models["records"]
    connection.close()
    connection.connection, connection.settings_dict["NAME"] = usual, name
