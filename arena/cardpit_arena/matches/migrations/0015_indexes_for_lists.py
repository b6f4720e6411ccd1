import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0003_entries_that_came_late"),
        ("matches", "0014_scopes_and_blocks"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="match",
            name="matches_by_game",
        ),
        migrations.RemoveIndex(
            model_name="match",
            name="matches_by_kind",
        ),
        migrations.AlterField(
            model_name="match",
            name="contest",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="matches",
                to="contests.contest",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("contest__isnull", False)),
                fields=["contest", "id"],
                name="matches_by_contest",
            ),
        ),
    ]
