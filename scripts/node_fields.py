"""Prints the Node starter's protobuf.js, with its table of fields regenerated.

scripts/stubs runs this. The argument is the descriptor set that protoc made of bot.proto.
"""

import sys
from collections.abc import Mapping
from graphlib import TopologicalSorter
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto as Message
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.descriptor_pb2 import FileDescriptorSet

CODEC = Path(__file__).parent.parent / "sdk/cardpit/starters/node/protobuf.js"
BEGIN, END = "// BEGIN GENERATED from bot.proto\n", "// END GENERATED\n"

# The types that protobuf.js knows, under its names for them.
SCALARS = {
    Field.TYPE_BOOL: "bool",
    Field.TYPE_DOUBLE: "double",
    Field.TYPE_INT64: "int",
    Field.TYPE_SINT64: "sint",
    Field.TYPE_STRING: "string",
    Field.TYPE_UINT32: "uint",
}


def main(descriptor_set: Path) -> None:
    (schema,) = FileDescriptorSet.FromString(descriptor_set.read_bytes()).file
    messages = {message.name: message for message in schema.message_type}
    # A `const` must be defined before another refers to it.
    order = TopologicalSorter({name: dependencies(one) for name, one in messages.items()})
    table = "".join(definition(messages[name]) for name in order.static_order())
    before, rest = CODEC.read_text(encoding="utf-8").split(BEGIN)
    _, after = rest.split(END)
    sys.stdout.buffer.write((before + BEGIN + table + END + after).encode())


def dependencies(message: Message) -> list[str]:
    """The names of the messages that this one holds, in its fields or as a map's values."""
    maps = map_entries(message)
    fields = [field for one in (message, *maps.values()) for field in one.field]
    names = (type_name(field) for field in fields if field.type == Field.TYPE_MESSAGE)
    return [name for name in names if name not in maps]


def definition(message: Message) -> str:
    lines = [f"const {message.name} = {{"]
    for field in message.field:
        parts = [f'"{field.json_name}"', js_type(field, map_entries(message))]
        if field.label == Field.LABEL_REPEATED:
            parts.append('"repeated"')
        elif field.proto3_optional:
            parts.append('"optional"')
        lines.append(f"  {field.number}: [{', '.join(parts)}],")
    return "\n".join([*lines, "};\n"])


def js_type(field: Field, maps: Mapping[str, Message]) -> str:
    if field.type in SCALARS:
        return f'"{SCALARS[field.type]}"'
    if field.type != Field.TYPE_MESSAGE:
        sys.exit(f"Add the type of `{field.name}` to {CODEC.name}, and then to SCALARS.")
    if entry := maps.get(type_name(field)):
        key, value = entry.field
        if key.type != Field.TYPE_STRING:
            sys.exit(f"The keys of `{field.name}` must be strings for {CODEC.name} to read them.")
        return f"pair({js_type(value, maps)})"
    return type_name(field)


def map_entries(message: Message) -> dict[str, Message]:
    """The nested messages of a key and a value that protoc makes for map fields, by name."""
    return {nested.name: nested for nested in message.nested_type if nested.options.map_entry}


def type_name(field: Field) -> str:
    return field.type_name.rpartition(".")[2]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
