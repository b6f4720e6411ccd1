"""The database backend for PostgreSQL, which `DATABASES` names as its engine."""
