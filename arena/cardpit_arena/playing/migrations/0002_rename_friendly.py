from django.db import migrations


class Migration(migrations.Migration):
    """Renames the model. Its table keeps its name."""

    dependencies = [("playing", "0001_initial")]

    operations = [
        migrations.AlterModelTable("friendly", "playing_friendly"),
        migrations.RenameModel("Friendly", "PracticeGame"),
        migrations.AlterModelOptions("practicegame", {}),
    ]
