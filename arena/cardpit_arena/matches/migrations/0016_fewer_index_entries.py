import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0003_entries_that_came_late"),
        ("matches", "0015_indexes_for_lists"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="match",
            name="awaited_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                help_text="For a trial: the organiser of a tournament that waits for it to start.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="cancelled_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="requested_by",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                help_text="A trial's owner, a challenger or an organiser. Its time is charged to them.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="team",
            field=models.ForeignKey(
                blank=True,
                db_index=False,
                help_text="In a contest's gauntlet: the team that it grades. No other may open it.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="contests.team",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("requested_by__isnull", False)),
                fields=["requested_by"],
                name="matches_requested_by",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("awaited_by__isnull", False)),
                fields=["awaited_by"],
                name="matches_awaited_by",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("cancelled_by__isnull", False)),
                fields=["cancelled_by"],
                name="matches_cancelled_by",
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("team__isnull", False)), fields=["team"], name="matches_team"
            ),
        ),
    ]
