"""The hook that the generated module calls after it has defined its classes and functions."""

from typing import Any

from . import functions, methods


def extend(namespace: dict[str, Any]) -> None:
    """Adapt the classes and replace the snake_case functions in `namespace`, the generated module's globals."""
    for name, value in list(namespace.items()):
        if isinstance(value, type) and name.startswith("itk") and "New" in vars(value):
            methods.adapt_on_first_use(value)
        elif name.endswith("_init_docstring"):
            _replace_function(namespace, name.removesuffix("_init_docstring"))


def _replace_function(namespace: dict[str, Any], name: str) -> None:
    generated, init_generated_docstring = namespace[name], namespace[f"{name}_init_docstring"]
    function = namespace[name] = getattr(functions, name, None) or functions.create_filter_function(generated)

    def init_docstring() -> None:
        init_generated_docstring()
        function.process_object = generated.process_object  # type: ignore[union-attr]
        if not hasattr(functions, name):
            function.__doc__ = generated.__doc__

    namespace[f"{name}_init_docstring"] = init_docstring
