from django.db import migrations, models


class Migration(migrations.Migration):
    """Renames the field. Its column keeps its name."""

    dependencies = [("matches", "0004_outages")]

    operations = [
        migrations.AlterField(
            "match",
            "glimpse",
            models.JSONField(
                blank=True,
                db_column="glimpse",
                help_text="While it runs: a spectator's view of one table.",
                null=True,
            ),
        ),
        migrations.RenameField("match", "glimpse", "live_view"),
    ]
