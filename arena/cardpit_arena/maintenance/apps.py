from django.apps import AppConfig


class MaintenanceConfig(AppConfig):
    name = "cardpit_arena.maintenance"
    label = "upkeep"  # an app's label never changes
