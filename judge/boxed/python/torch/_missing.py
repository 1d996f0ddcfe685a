"""Stands for the rest of PyTorch, and for NumPy, which a file may import and name, but not use."""

from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from warpjudge.errors import refuse


class Missing(ModuleType):
    def __getattr__(self, name: str) -> "Missing":
        return missing(self.__name__, name)

    def __call__(self, *_: Any, **__: Any) -> NoReturn:
        raise refuse(self.__name__)

    __mro_entries__ = __call__


def missing(parent: str, name: str) -> Missing:
    if name.startswith("__"):
        raise AttributeError(name)
    return Missing(f"{parent}.{name}")


class MissingFinder(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, *_: Any, **__: Any) -> ModuleSpec | None:
        ours = fullname.partition(".")[0] in ("torch", "numpy")
        return ModuleSpec(fullname, self, is_package=True) if ours else None

    def create_module(self, spec: ModuleSpec) -> Missing:
        return Missing(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass
