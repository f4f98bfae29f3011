"""Plain typed functions as tools that a model can call."""

import asyncio
import importlib
import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import ConfigDict, PydanticUserError, ValidationError, create_model
from pydantic_core import to_jsonable_python

from harvest.errors import JobError
from harvest.halting import Halted
from harvest.threads import in_thread

_SECONDS_A_CALL = 60


class Tool:
    """Its signature and docstring are its schema."""

    def __init__(self, function: Callable[..., Any], seconds: float | None = _SECONDS_A_CALL) -> None:
        self.name, self._function, self._seconds = function.__name__, function, seconds
        hints = get_type_hints(function, include_extras=True)
        parameters: dict[str, Any] = {
            name: (hints[name], ... if each.default is each.empty else each.default)
            for name, each in inspect.signature(function).parameters.items()
        }
        self._arguments = create_model(self.name, __config__=ConfigDict(extra="forbid"), **parameters)
        described = {"name": self.name, "description": inspect.getdoc(function) or ""}
        self.schema = {
            "type": "function",
            "function": described | {"parameters": self._arguments.model_json_schema()},
        }

    async def call(self, arguments: str) -> dict[str, Any]:
        """Always has a `status`. Trouble comes back as a `message` that the model can act on."""
        try:
            given = dict(self._arguments.model_validate_json(arguments or "{}"))
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            return failure(f"The arguments are wrong. {'; '.join(problems)}")
        try:
            async with asyncio.timeout(self._seconds):
                is_async = inspect.iscoroutinefunction(self._function)
                result = await (
                    self._function(**given) if is_async else in_thread(lambda: self._function(**given))
                )
            result = json.loads(json.dumps(to_jsonable_python(result)))
        except Halted:
            raise
        except TimeoutError:
            return failure("It took too long.")
        except Exception as error:
            return failure(f"{type(error).__name__}: {error}")
        # A registry's own `status`, such as "open", is data.
        is_shaped = isinstance(result, dict) and result.get("status", "ok") in ("ok", "error")
        return {"status": "ok"} | (result if is_shaped else {"result": result})


def failure(message: str) -> dict[str, Any]:
    return {"status": "error", "message": message}


def load_tool(reference: str, folder: Path) -> Tool:
    """`module:function`, where the module may stand beside the job file. Raises `JobError`."""
    module_name, _, name = reference.partition(":")
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        function = getattr(importlib.import_module(module_name), name)
    except Exception as error:
        raise JobError(
            f'The tool "{reference}" cannot be loaded ({type(error).__name__}: {error}). '
            "Write it as module:function, with the module beside the job file or installed."
        ) from None
    if not inspect.isfunction(function) or not inspect.getdoc(function):
        raise JobError(f'The tool "{reference}" must be a function whose docstring says what it does.')
    try:
        return Tool(function)
    except (KeyError, NameError, PydanticUserError) as error:
        raise JobError(
            f'Give each parameter of the tool "{reference}" a type that JSON can hold ({error}).'
        ) from None
