import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0008_accuracy"),
    ]

    operations = [
        migrations.CreateModel(
            name="ImportBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("job_id", models.UUIDField(db_index=True)),
                ("kind", models.CharField(max_length=20)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("people", models.PositiveIntegerField(default=0)),
                ("screenings", models.PositiveIntegerField(default=0)),
                ("filled", models.PositiveIntegerField(default=0)),
                ("facts", models.JSONField(default=list)),
                ("added", models.JSONField(default=list)),
                ("aliases", models.JSONField(default=list)),
                ("is_undone", models.BooleanField(default=False)),
                ("kept", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="ImportHabits",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("columns", models.JSONField(default=dict)),
                ("values", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="person",
            name="search_text",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddIndex(
            model_name="person",
            index=models.Index(
                fields=["site", "search_text", "status", "id"], name="people_by_search"
            ),
        ),
        migrations.AddField(
            model_name="importbatch",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="importbatch",
            name="site",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.site"),
        ),
        migrations.AddField(
            model_name="importhabits",
            name="site",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.site"
            ),
        ),
        migrations.AddConstraint(
            model_name="importhabits",
            constraint=models.UniqueConstraint(
                models.F("site"), models.F("kind"), name="one_set_of_import_habits"
            ),
        ),
    ]
