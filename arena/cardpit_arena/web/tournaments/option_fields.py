"""A form field for each of a game's options, made from its declaration."""

from django import forms

from cardpit_engine.catalog import rules_for
from cardpit_engine.options import Option, TextPattern, format_value


def option_fields(game: str) -> dict[str, forms.Field]:
    """A field for each option, which starts at the ladder's value and gives text for the engine."""
    rules = rules_for(game)
    return {
        name: forms.CharField(
            label=name.replace("_", " ").capitalize(),
            help_text=_help(option),
            initial=_text(option, rules.ladder.options.get(name, option.default)),
            widget=_widget(option),
            required=False,
        )
        for name, option in rules.declared.options.items()
    }


def _text(option: Option, value: object) -> str:
    """The value as its field shows it. A number's box cannot hold `none`, so is left empty."""
    return "" if value is None and isinstance(option.allowed, range) else format_value(value)


def _help(option: Option) -> str:
    doc = option.doc.replace("`", "")
    if not isinstance(option.allowed, range | TextPattern):
        return doc
    return f"{doc} Takes {option.values.replace(', or none', ', or empty for none')}."


def _widget(option: Option) -> forms.Widget:
    allowed = option.allowed
    if isinstance(allowed, TextPattern):
        return forms.TextInput({"placeholder": allowed.examples[0]})
    if isinstance(allowed, range):
        # A default is allowed even when it lies outside the range.
        if option.default is not None and option.default not in allowed:
            return forms.NumberInput()
        return forms.NumberInput({"min": allowed[0], "max": allowed[-1], "step": allowed.step})
    words = {"true": "yes", "false": "no"}
    values = dict.fromkeys(map(format_value, (*allowed, option.default)))
    return forms.Select(choices=[(value, words.get(value, value)) for value in values])
