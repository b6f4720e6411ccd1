from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0006_contest_trials"),
        ("matches", "0015_indexes_for_lists"),
        ("ratings", "0006_figures_and_fit_history"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="ledgerline",
            index=models.Index(
                condition=models.Q(("kind", "match"), _negated=True),
                fields=["kind", "id"],
                name="rare_lines",
            ),
        ),
    ]
