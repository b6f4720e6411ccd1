from django.db import migrations


class Migration(migrations.Migration):
    """Renames the model. Its table keeps its name."""

    dependencies = [("operations", "0002_outages")]

    operations = [
        migrations.AlterModelTable("duty", "operations_duty"),
        migrations.RenameModel("Duty", "LeaderLease"),
        migrations.AlterModelOptions("leaderlease", {}),
    ]
