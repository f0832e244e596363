"""Gives everyone the keys by which a name or number is found, however it is written."""

from typing import Any

from django.db import migrations

from screening.matching import keys_of

BATCH = 5000


def store_keys(apps: Any, editor: Any) -> None:
    people = apps.get_model("records", "Person").objects.using(editor.connection.alias)
    rows = list(people.exclude(name="", phone="").values_list("pk", "name", "phone"))
    stored_id = people.model._meta.pk.get_db_prep_value
    with editor.connection.cursor() as cursor:
        for start in range(0, len(rows), BATCH):
            keys = ((pk, keys_of(*details)) for pk, *details in rows[start : start + BATCH])
            cursor.executemany(
                "UPDATE records_person SET name_key = %s, search_text = %s WHERE id = %s",
                [
                    (k["name_key"], k["search_text"], stored_id(pk, editor.connection))
                    for pk, k in keys
                ],
            )


class Migration(migrations.Migration):
    dependencies = [("records", "0009_imports_and_search")]
    operations = [migrations.RunPython(store_keys, migrations.RunPython.noop)]
