"""Many numbers at once: a SIMD type for numba, so that code for a tile of pixels reads as for one.

Lanes hold float32 or int32. They take Python's operators, among themselves and with scalars. A
comparison gives a mask: int lanes of -1 where it holds, else 0. `where` and `any_lane` look only at
a mask's sign. LLVM picks the instructions, so this needs no particular processor.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    lower_builtin,
    models,
    register_model,
    type_callable,
)

from orebound.compiled import inlined, intrinsic
from orebound.sim.world.storage import PAGE_CELLS, PAGE_SHIFT

LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8  # one register's worth
Floats = Any
Ints = Any
Mask = Any


class _Lanes(types.Type):
    def __init__(self, scalar: types.Type) -> None:
        self.scalar = scalar
        super().__init__(f"{scalar}x{LANES}")


_FLOATS, _INTS = _Lanes(types.float32), _Lanes(types.int32)
_INT, _LONG = ir.IntType(32), ir.IntType(64)
_FLOAT_VECTOR, _INT_VECTOR = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_INT, LANES)


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, _FLOAT_VECTOR if kind == _FLOATS else _INT_VECTOR)


def _common(*kinds: Any) -> _Lanes:
    real = any(kind == _FLOATS or isinstance(kind, types.Float) for kind in kinds)
    return _FLOATS if real else _INTS


def _convert(context: Any, builder: Any, value: Any, kind: Any, to: _Lanes) -> Any:
    if kind == to:
        return value
    vector = context.get_value_type(to)
    if isinstance(kind, _Lanes):
        return (builder.sitofp if to == _FLOATS else builder.fptosi)(value, vector)
    scalar = context.cast(builder, value, kind, to.scalar)
    first = builder.insert_element(vector(ir.Undefined), scalar, _INT(0))
    return builder.shuffle_vector(first, first, _INT_VECTOR(None))


def _operands(context: Any, builder: Any, values: Any, kinds: Any, to: _Lanes) -> list[Any]:
    return [_convert(context, builder, value, kind, to) for value, kind in zip(values, kinds)]


def _compare(builder: Any, symbol: str, left: Any, right: Any) -> Any:
    real = left.type == _FLOAT_VECTOR
    return (builder.fcmp_ordered if real else builder.icmp_signed)(symbol, left, right)


def _call(builder: Any, name: str, *values: Any) -> Any:
    vector = values[0].type
    signature = ir.FunctionType(vector, [value.type for value in values])
    name = f"llvm.{name}.v{LANES}{vector.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _define_operator(function: Any, emit: Callable[..., Any], result: _Lanes | None = None) -> None:
    @type_callable(function)
    def infer(context: Any) -> Any:
        def typer(left: Any, right: Any) -> Any:
            ours = isinstance(left, _Lanes) or isinstance(right, _Lanes)
            return (result or _common(left, right)) if ours else None

        return typer

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        to = _common(*signature.args, signature.return_type)
        return emit(builder, *_operands(context, builder, values, signature.args, to))

    for pair in ((_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)):
        lower_builtin(function, *pair)(lower)


def _define_arithmetic(name: str, on_ints: str, on_floats: str = "") -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        if left.type == _INT_VECTOR:
            return getattr(builder, on_ints)(left, right)
        return getattr(builder, on_floats)(left, right, flags=["contract", "arcp"])

    for prefix in ("", "i"):
        function = getattr(operator, f"__{prefix}{name}__")
        _define_operator(function, emit, None if on_ints else _FLOATS)


def _define_comparison(name: str, symbol: str) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        return builder.sext(_compare(builder, symbol, left, right), _INT_VECTOR)

    _define_operator(getattr(operator, name), emit, _INTS)


for _name in ("add", "sub", "mul"):
    _define_arithmetic(_name, _name, "f" + _name)
_define_arithmetic("truediv", "", "fdiv")
for _name, _instruction in {"and": "and_", "or": "or_", "xor": "xor"}.items():
    _define_arithmetic(_name, _instruction)
_define_arithmetic("lshift", "shl")
_define_arithmetic("rshift", "ashr")
for _name, _symbol in dict(lt="<", le="<=", gt=">", ge=">=", eq="==", ne="!=").items():
    _define_comparison(_name, _symbol)


def _unary(takes: _Lanes, gives: Any, emit: Callable[[Any, Any], Any]) -> Any:
    def define(typing: Any, value: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, _convert(context, builder, values[0], value, takes))

        return gives(value), lower

    return intrinsic(define)


def _signs(builder: Any, mask: Any) -> Any:
    return _compare(builder, "<", mask, _INT_VECTOR(None))


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(_signs(builder, mask), ir.IntType(LANES)), _INT)


def _highest_bit(builder: Any, value: Any) -> Any:
    zeros = _call(builder, "ctlz", value, cgutils.false_bit)
    return builder.sub(_INT_VECTOR([31] * LANES), zeros)


floats = _unary(_FLOATS, _FLOATS, lambda builder, value: value)
ints = _unary(_INTS, _INTS, lambda builder, value: value)  # rounds towards zero
floor = _unary(_FLOATS, _FLOATS, lambda builder, value: _call(builder, "floor", value))
sqrt = _unary(_FLOATS, _FLOATS, lambda builder, value: _call(builder, "sqrt", value))
absolute = _unary(_FLOATS, _FLOATS, lambda builder, value: _call(builder, "fabs", value))
float_bits = _unary(_FLOATS, _INTS, lambda builder, value: builder.bitcast(value, _INT_VECTOR))
count_bits = _unary(_INTS, _INTS, lambda builder, value: _call(builder, "ctpop", value))
highest_bit = _unary(_INTS, _INTS, _highest_bit)
first_lane = _unary(_INTS, types.int32, lambda builder, it: builder.extract_element(it, _INT(0)))
bits_of = _unary(_INTS, types.int32, _bits)  # one for each lane of a mask
any_lane = _unary(
    _INTS, types.boolean, lambda builder, it: builder.icmp_signed("!=", _bits(builder, it), _INT(0))
)


def _extreme(symbol: str) -> Any:
    def define(typing: Any, left: Any, right: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pair = _operands(context, builder, values, signature.args, signature.return_type)
            return builder.select(_compare(builder, symbol, *pair), *pair)

        return _common(left, right)(left, right), lower

    return intrinsic(define)


minimum, maximum = _extreme("<"), _extreme(">")


@intrinsic
def where(typing: Any, mask: Any, chosen: Any, other: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pair = _operands(context, builder, values[1:], signature.args[1:], signature.return_type)
        return builder.select(_signs(builder, values[0]), *pair)

    return _common(chosen, other)(mask, chosen, other), lower


@intrinsic
def pick(typing: Any, lanes: Any, indices: Any) -> Any:
    """`lanes[indices]`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = _INT_VECTOR(ir.Undefined)
        for lane in map(_INT, range(LANES)):
            value = builder.extract_element(values[0], builder.extract_element(values[1], lane))
            result = builder.insert_element(result, value, lane)
        return result

    return _INTS(lanes, indices), lower


@intrinsic
def compress(typing: Any, lanes: Any, mask: Any) -> Any:
    """`lanes[mask]`, followed by zeros."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        chosen, zeros = _signs(builder, values[1]), _INT_VECTOR(None)
        return _call(builder, "experimental.vector.compress", values[0], chosen, zeros)

    return _INTS(lanes, mask), lower


def _data(context: Any, builder: Any, kind: Any, array: Any, element: Any) -> Any:
    return builder.bitcast(
        context.make_array(kind)(context, builder, array).data, element.as_pointer()
    )


@intrinsic
def load(typing: Any, array: Any) -> Any:
    """From an array of LANES numbers."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_data(context, builder, array, values[0], vector), align=4)

    return _common(array.dtype)(array), lower


@intrinsic
def store(typing: Any, array: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        value = _convert(context, builder, values[1], lanes, _common(array.dtype))
        builder.store(value, _data(context, builder, array, values[0], value.type), align=4)

    return types.void(array, lanes), lower


@intrinsic
def store_rgb(typing: Any, pixels: Any, colours: Any) -> Any:
    """Writes the three low bytes of each of LANES / 2 ints."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        words = ir.VectorType(ir.IntType(8), 2 * LANES)
        packed = builder.load(_data(context, builder, colours, values[1], words), align=4)
        kept = [place for place in range(2 * LANES) if place % 4 < 3]
        rgb = builder.shuffle_vector(packed, packed, ir.VectorType(_INT, len(kept))(kept))
        builder.store(rgb, _data(context, builder, pixels, values[0], rgb.type), align=1)

    return types.void(pixels, colours), lower


class _VolatileLoad(ir.LoadInstr):
    def descr(self, text: list[str]) -> None:
        super().descr(text)
        text[-1] = text[-1].replace("load", "load volatile", 1)


def _scalars(builder: Any, lanes: Any) -> Iterator[Any]:
    """By way of memory, which is faster than the shuffles that LLVM would choose."""
    spilled = builder.bitcast(cgutils.alloca_once_value(builder, lanes), _LONG.as_pointer())
    for index in range(LANES // 2):
        pair = _VolatileLoad(builder.block, builder.gep(spilled, [_INT(index)]))
        builder._insert(pair)
        yield builder.trunc(pair, _INT)
        yield builder.trunc(builder.lshr(pair, _LONG(32)), _INT)


def _element(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    whole, index = context.make_array(kind)(context, builder, array), builder.zext(index, _LONG)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, whole.nitems)
    return builder.load(builder.gep(whole.data, [index]))


def _joined(builder: Any, scalars: Iterator[Any], bits: int) -> Any:
    parts = 32 // bits  # of a lane, whose lowest takes the value
    result = ir.VectorType(ir.IntType(bits), LANES * parts)(None)
    for lane, scalar in enumerate(scalars):
        result = builder.insert_element(result, scalar, _INT(lane * parts))
    return builder.bitcast(result, _INT_VECTOR)


@intrinsic
def gather(typing: Any, array: Any, indices: Any) -> Any:
    """`array.flat[indices]`, of unsigned or 32-bit ints."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        each = _scalars(builder, values[1])
        found = (_element(context, builder, array, values[0], index) for index in each)
        return _joined(builder, found, array.dtype.bitwidth)

    return _INTS(array, indices), lower


@intrinsic
def gather_paged(typing: Any, array: Any, starts: Any, addresses: Any) -> Any:
    """The cells at addresses, given where each page starts. Far sooner than by two gathers."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def find(address: Any) -> Any:
            page = builder.lshr(address, _INT(PAGE_SHIFT))
            start = _element(context, builder, starts, values[1], page)
            place = builder.add(start, builder.and_(address, _INT(PAGE_CELLS - 1)))
            return _element(context, builder, array, values[0], place)

        return _joined(builder, map(find, _scalars(builder, values[2])), array.dtype.bitwidth)

    return _INTS(array, starts, addresses), lower


@inlined
def clamp(value: Floats, low: float, high: float) -> Floats:
    return minimum(maximum(value, low), high)


@inlined
def mix(start: Floats, end: Floats, share: Floats) -> Floats:
    return start + (end - start) * share
