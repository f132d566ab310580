"""The shape of JSON values: each path in them, with the types found there."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

Shape = dict[str, set[str]]

TYPES = {dict: "object", list: "array", str: "string", int: "number", float: "number", bool: "boolean", type(None): "null"}
NAME = re.compile(r"[A-Za-z_][\w.-]*")


def paths_in(value: Any, path: str = "$") -> Iterator[tuple[str, str]]:
    """A key that is data, such as a date, an id or a file, reads `*`."""
    yield path, TYPES[type(value)]
    if isinstance(value, list):
        for item in value:
            yield from paths_in(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from paths_in(item, f"{path}.{key if NAME.fullmatch(key) else '*'}")


def shape_of(samples: list[Any]) -> Shape:
    shape: Shape = defaultdict(set)
    for sample in samples:
        for path, kind in paths_in(sample):
            shape[path].add(kind)
    return dict(shape)


def shape_of_schema(schema: dict[str, Any], path: str = "$") -> Shape:
    """What a JSON Schema accepts. `requires` may only shrink, like the types of any path."""
    shape = {path: {schema["type"]}} | {f"{path}={choice}": {"choice"} for choice in schema.get("enum", [])}
    if schema["type"] == "object":
        shape[f"{path}:requires"] = set(schema.get("required", []))
    for key, inner in schema.get("properties", {}).items():
        shape |= shape_of_schema(inner, f"{path}.{key}")
    return shape | (shape_of_schema(schema["items"], f"{path}[]") if "items" in schema else {})


def breaks(recorded: Shape, found: Shape) -> Iterator[str]:
    """What would trip a program written against `recorded`. Of a path that was only null, nothing is known."""
    for path, types in recorded.items():
        if path not in found:
            yield f"{path} is gone"
        elif types != {"null"} and not found[path] <= types:
            yield f"{path} was {sorted(types)}, and is {sorted(found[path])}"


def render(shapes: dict[str, Shape]) -> str:
    """Names with one shape share its lines."""
    names = defaultdict(list)
    for name, shape in sorted(shapes.items()):
        names["".join(" ".join([" ", path, *sorted(types)]) + "\n" for path, types in sorted(shape.items()))].append(name)
    return "\n".join("\n".join(group) + "\n" + lines for lines, group in names.items())


def parse(text: str) -> dict[str, Shape]:
    shapes = {}
    for block in text.split("\n\n"):
        lines = block.splitlines()
        rows = [line.split() for line in lines if line.startswith(" ")]
        shapes |= {line: {path: set(types) for path, *types in rows} for line in lines if not line.startswith(" ")}
    return shapes
