import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0006_contest_trials"),
        ("matches", "0016_fewer_index_entries"),
        ("ratings", "0007_indexes_for_lists"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="rating",
            name="ratings_by_elo",
        ),
        migrations.AlterField(
            model_name="ledgerline",
            name="match",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="matches.match",
            ),
        ),
        migrations.AlterField(
            model_name="rating",
            name="version",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="ratings",
                to="bots.botversion",
            ),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(fields=["ladder"], name="ratings_by_ladder"),
        ),
    ]
