import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("records", "0004_rows_into_facts")]

    operations = [
        migrations.AlterField("referral", "counted_on", models.DateField()),
        migrations.AlterField(
            "referral",
            "person",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="referrals",
                to="records.person",
            ),
        ),
    ]
