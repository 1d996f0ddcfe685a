"""triton.autotune. Only a call that the judge sets aside for it tunes, and later calls are given
its choice. Any other call takes the first config that compiles and fits the device.
"""

import hashlib
from collections.abc import Callable
from typing import Any

import triton
from triton.runtime import autotuner

from warpjudge import host
from warpjudge.errors import RejectedError
from warpjudge.host import Json


def _benchmark(work: Callable[[], None], **_: Any) -> float:
    return host.current().measure_ms(work)


class Autotuner(autotuner.Autotuner):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.cache_results = False
        self._do_bench = _benchmark

    def _key(self, options: Json) -> str:
        """What Triton tunes anew for: the kernel, the values of its `key`, and its dtypes."""
        named = {**self.nargs, **options}
        dtypes = [str(value.dtype) for value in named.values() if hasattr(value, "dtype")]
        values = [named.get(key) for key in self.keys if not hasattr(named.get(key), "dtype")]
        text = f"{self.base_fn.__qualname__}{self.base_fn.__code__.co_firstlineno}{values}{dtypes}"
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def _compile(self, config: Any, options: Json) -> Any:
        options = {**options, **config.all_kwargs()}
        named = {**self.nargs, **options}
        # A hook may have to give a tensor descriptor the config's block shape.
        if config.pre_hook and any(hasattr(value, "block_shape") for value in named.values()):
            config.pre_hook(named)
        return self.fn.run(*self.nargs.values(), **{**options, "warmup": True})

    def _fits(self, config: Any, options: Json) -> bool:
        try:
            return bool(self._compile(config, options).metadata)
        except triton.OutOfResources:
            return False
        except RejectedError as error:
            if error.error["skippable"]:
                return False
            raise

    def _tune(self, configs: list[Any], options: Json) -> int:
        # So that a rehearsal compiles them side by side.
        for config in configs:
            self._compile(config, options)
        times_ms = {}
        for number, config in enumerate(configs):
            if self._fits(config, options):
                times_ms[number] = super()._bench(*self.nargs.values(), config=config, **options)
        return min(times_ms, key=lambda number: times_ms[number], default=0)

    def prune_configs(self, kwargs: Json) -> list[Any]:
        """Leaves Triton one config to choose from."""
        configs = list(super().prune_configs(kwargs))
        call = host.current()
        if "warmup" not in kwargs or len(configs) == 1:
            return configs
        key = self._key(kwargs)
        if key not in call.choices and call.tunes:
            call.choices[key] = self._tune(configs, kwargs)
            call.report_choice(key, call.choices[key])
        if key in call.choices:
            return [configs[call.choices[key] % len(configs)]]
        call.report_choice(key, None)
        # Where none fits, launching the first says why.
        return [next((config for config in configs if self._fits(config, kwargs)), configs[0])]

    def _bench(self, *_arguments: Any, **_options: Any) -> float:
        return 0
