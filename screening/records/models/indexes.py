"""An index that only a state's database needs."""

from typing import Any

from django.db import models


class PostgreSQLIndex(models.Index):
    """SQLite goes without, since there each index lengthens the one writer's turn."""

    NOTHING = "SELECT 1"

    def create_sql(self, model: Any, schema_editor: Any, using: str = "", **options: Any) -> Any:
        if schema_editor.connection.vendor != "postgresql":
            return self.NOTHING
        return super().create_sql(model, schema_editor, using, **options)

    def remove_sql(self, model: Any, schema_editor: Any, **options: Any) -> Any:
        if schema_editor.connection.vendor != "postgresql":
            return self.NOTHING
        return super().remove_sql(model, schema_editor, **options)
