"""Compiles kernels ahead of time, to an extension module that runs without Numba.

Numba's own exports neither check their arguments' types nor release the GIL, so each of ours takes its
arguments as one tuple, and does both as it unpacks that.
"""

import json
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, make_attribute_wrapper, models, register_model, unbox
from numba.np.numpy_support import as_dtype
from numba.pycc import CC

from ..kernels import Kernel
from .boxes import BoxType

_BYTE, _INT, _SIZE = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_TEXT = _BYTE.as_pointer()
# Offsets in the public C structures of Python's objects and types, and of NumPy's arrays and dtypes.
_HEAD = object.__basicsize__
_TYPE, _LENGTH, _TYPE_NAME = _HEAD - 8, _HEAD, _HEAD + 8
_DIMENSIONS, _DTYPE, _FLAGS, _KIND, _BYTE_ORDER, _ITEM_SIZE = (_HEAD + at for at in (8, 40, 48, 8, 10, 24))
_CONTIGUOUS = {"A": 0, "C": 1, "F": 2}
_INTEGERS = [
    "int",
    "numpy.int64",
    "numpy.int32",
    "numpy.int16",
    "numpy.uint32",
    "numpy.uint16",
    "numpy.uint8",
]
_CLASS_NAMES = {
    types.int64: _INTEGERS,
    types.float64: ["float", "numpy.float64", "int"],
    types.boolean: ["bool", "numpy.bool"],
    types.none: ["NoneType"],
    types.unicode_type: ["str"],
}


class Library:
    """An extension module to be, which has a list of what it holds beside it."""

    def __init__(self, path: Path, processor: str) -> None:
        self._path, self._compiler = path, CC(path.name)
        self._compiler.output_dir, self._compiler.target_cpu = str(path.parent), processor

    def write(self, kernels: Iterable[Kernel]) -> None:
        """Compile each kernel for the types that it has met."""
        listed: dict[str, list[str]] = {}
        for number, kernel in enumerate(kernels):
            # A prebuilt kernel takes a read-only array and a writable one alike.
            met = {str(it.args).replace("readonly ", ""): it for it in kernel.dispatcher.nopython_signatures}
            for version, signature in enumerate(met.values()):
                symbol, arguments = f"kernel_{number}_{version}", _Arguments(types.Tuple(signature.args))
                self._compiler.export(symbol, signature.return_type(arguments))(_entry(kernel))
                listed.setdefault(kernel.name, []).append(symbol)
        self._compiler.compile()
        held = {"processor": self._compiler.target_cpu, "kernels": listed}
        self._path.with_suffix(".json").write_text(json.dumps(held))


def _entry(kernel: Kernel) -> Any:
    return lambda arguments: kernel(*arguments.values)


class _Arguments(types.Type):  # type: ignore[misc]
    def __init__(self, values: Any) -> None:
        self.values = values
        super().__init__(f"Arguments({values})")

    @property
    def key(self) -> Any:
        return self.values


class _ArgumentsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Arguments) -> None:
        super().__init__(manager, kind, [("values", kind.values)])


def _unbox(kind: _Arguments, given: Any, c: Any) -> Any:
    c.pyapi.unserialize = partial(_made_once, c, c.pyapi.unserialize)
    _Inspector(c, given).require(kind.values, given)
    values = c.unbox(kind.values, given)
    with c.builder.if_then(values.is_error, likely=False):  # as when an integer is too large
        c.builder.ret(c.pyapi.get_null_object())
    arguments = cgutils.create_struct_proxy(kind)(c.context, c.builder)
    arguments.values = values.value
    thread = c.pyapi.save_thread()

    def take_back() -> None:
        c.pyapi.restore_thread(thread)
        if values.cleanup:
            values.cleanup()

    return NativeValue(arguments._getvalue(), cleanup=take_back)


def _made_once(c: Any, make: Any, constant: Any) -> Any:
    """Keep the class of a result's array or tuple. Finding it on each call takes longer than most kernels."""
    if not isinstance(constant, ir.GlobalVariable):  # an exception, which differs from call to call
        return make(constant)
    kept = cgutils.add_global_variable(c.builder.module, _TEXT, c.builder.module.get_unique_name("kept"))
    kept.linkage, kept.initializer = "internal", _TEXT(None)
    with c.builder.if_then(cgutils.is_null(c.builder, c.builder.load(kept)), likely=False):
        c.builder.store(make(constant), kept)
    c.pyapi.incref(value := c.builder.load(kept))
    return value


class _Inspector:
    """Writes the code that hands the arguments back, if a kernel was built for other types."""

    def __init__(self, c: Any, arguments: Any) -> None:
        self._context, self._builder, self._python = c.context, c.builder, c.pyapi
        self._wrong = self._builder.append_basic_block("wrong_type")
        with self._builder.goto_block(self._wrong):
            self._python.incref(arguments)
            self._builder.ret(arguments)

    def require(self, kind: Any, given: Any) -> None:
        self._require_class(given, _class_names(kind))
        if isinstance(kind, types.BaseTuple):
            self._require_field(given, _LENGTH, _SIZE(len(kind)))
            for at, part in enumerate(kind):
                self.require(part, self._python.tuple_getitem(given, at))
        elif isinstance(kind, types.Array):
            builder, flag = self._builder, _INT(_CONTIGUOUS[kind.layout])
            item = as_dtype(kind.dtype)
            self._require_field(given, _DIMENSIONS, _INT(kind.ndim))
            self._go_on_if(
                builder.icmp_signed("==", builder.and_(self._field(given, _FLAGS, _INT), flag), flag)
            )
            dtype = self._field(given, _DTYPE, _TEXT)
            self._require_field(dtype, _KIND, _BYTE(ord(item.kind)))
            self._require_field(dtype, _ITEM_SIZE, _SIZE(item.itemsize))
            self._go_on_if(builder.icmp_signed("!=", self._field(dtype, _BYTE_ORDER, _BYTE), _BYTE(ord(">"))))

    def _require_class(self, given: Any, names: list[str]) -> None:
        builder = self._builder
        name = self._field(self._field(given, _TYPE, _TEXT), _TYPE_NAME, _TEXT)
        compare = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_INT, [_TEXT] * 2), "strcmp")
        right = builder.append_basic_block("right_class")
        for wanted in names:
            order = builder.call(compare, [name, self._context.insert_const_string(builder.module, wanted)])
            with builder.if_then(builder.icmp_signed("==", order, _INT(0))):
                builder.branch(right)
        builder.branch(self._wrong)
        builder.position_at_end(right)

    def _require_field(self, structure: Any, offset: int, wanted: Any) -> None:
        self._go_on_if(self._builder.icmp_signed("==", self._field(structure, offset, wanted.type), wanted))

    def _go_on_if(self, condition: Any) -> None:
        with self._builder.if_then(self._builder.not_(condition), likely=False):
            self._builder.branch(self._wrong)

    def _field(self, structure: Any, offset: int, kind: Any) -> Any:
        address = self._builder.gep(self._builder.bitcast(structure, _TEXT), [_SIZE(offset)])
        return self._builder.load(self._builder.bitcast(address, kind.as_pointer()))


def _class_names(kind: Any) -> list[str]:
    if isinstance(kind, types.Array):
        return ["numpy.ndarray", "memmap"]
    if isinstance(kind, types.BaseNamedTuple):
        return [kind.instance_class.__name__]
    if isinstance(kind, types.BaseTuple):
        return ["tuple"]
    if isinstance(kind, types.Bytes):
        return ["bytes"] if not kind.mutable else ["bytearray"]
    if isinstance(kind, BoxType):
        return [kind.name]
    return _CLASS_NAMES.get(types.unliteral(kind), [f"numpy.{kind}"])


register_model(_Arguments)(_ArgumentsModel)
make_attribute_wrapper(_Arguments, "values", "values")
unbox(_Arguments)(_unbox)
