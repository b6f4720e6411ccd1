"""Admin lists of tables that grow with the matches. They count nothing, and are paged by id."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest

from cardpit_arena.common.read_only_admin import ModelAdmin


class NewestFirstAdmin(ModelAdmin):
    """Its list shows `list_per_page` rows. A filter leads to the older ones."""

    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()

    def get_changelist(self, request: HttpRequest, **options: Any) -> type[ChangeList]:
        return _OnePage

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [_Page, *self.list_filter]

    def newest(self, request: HttpRequest, rows: QuerySet[Any], before: int | None) -> list[int]:
        """The ids of a page: the newest of `rows`, or of those that are older than `before`."""
        raise NotImplementedError


class _OnePage(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        assert isinstance(self.model_admin, NewestFirstAdmin)
        given = request.GET.get(_Page.parameter_name, "")
        before = int(given) if given.isdecimal() and len(given) < 19 else None
        self.ids = self.model_admin.newest(request, self.queryset, before)
        self.queryset = self.root_queryset.filter(pk__in=self.ids)
        self.queryset = self.apply_select_related(self.queryset).order_by("-pk")
        super().get_results(request)


class _Page(admin.SimpleListFilter):
    title, parameter_name = "age", "before"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("", "Newest")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset

    def choices(self, changelist: Any) -> Iterator[Any]:
        newest = changelist.get_query_string(remove=[self.parameter_name])
        yield {"selected": not self.value(), "query_string": newest, "display": "Newest"}
        if len(changelist.ids) == changelist.list_per_page:
            older = changelist.get_query_string({self.parameter_name: changelist.ids[-1]})
            yield {"selected": False, "query_string": older, "display": "Older than these"}
