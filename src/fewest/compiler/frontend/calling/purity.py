"""The allow-list of what Python may be asked to call: now, to fold a constant, or later, from compiled code.

It also says which arguments each function writes to. A test holds that to the functions' own docs.
"""

import re
from contextlib import suppress
from inspect import signature
from types import BuiltinFunctionType
from typing import Any

from fewest.compiler.core.values import FALSE, NONE, TRUE, Keywords, Value

PURE_PACKAGES = frozenset(
    """array base64 binascii builtins calendar cmath collections copy dataclasses datetime decimal difflib enum
    fractions hashlib itertools json math networkx numbers numpy operator re scipy statistics string struct textwrap
    types typing unicodedata zlib blake2 md5 sha1 sha2 sha256 sha3 sha512 sre collections_abc abc""".split()  # noqa: SIM905
)
# Their Python source is worth translating, as it is little more than containers.
TRANSLATED = ("collections", "_collections_abc", "fractions", "numbers", "networkx.classes")
IMPURE_WORDS = frozenset(
    "random rvs samples save load write read draw file now utcnow today seterr context print".split()  # noqa: SIM905
)
IMPURE_BUILTINS = frozenset(
    "__import__ breakpoint compile delattr eval exec globals help id input locals open setattr".split()  # noqa: SIM905
)
# Beside those, by package: what prints, reads or writes a file, or keeps or changes a setting.
IMPURE = {
    "abc": "register update_abstractmethods",
    "array": "fromfile tofile",
    "base64": "decode encode main test",
    "calendar": "different_locale firstweekday main prcal prmonth prweek pryear setfirstweekday",
    "decimal": "getcontext localcontext setcontext",
    "enum": "global_enum",
    "json": "dump",
    "numpy": "dump errstate flush fromfile info memmap nditer set_printoptions setbufsize seterrcall tofile",
    "networkx": "connected_double_edge_swap directed_edge_swap double_edge_swap",
    "typing": "no_type_check",
}
# What writes to an argument, where its name does not say so: the position of that argument.
WRITERS = {
    "array": {"fromunicode": 0},
    "builtins": {"with_traceback": 0},
    "copy": {"deepcopy": 1},
    "dataclasses": {"dataclass": 0},
    "networkx": {"connect_components": 0, "freeze": 0},
    "numpy": {"fix_invalid": 0, "harden_mask": 0, "mask_rowcols": 0, "soften_mask": 0},
    "struct": {"pack_into": 1},
}
OUTPUTS = ("out", "output", "create_using", "memo")  # parameters that are written to
STREAMS = ("Compress", "Decompress", "SRE_Scanner")  # each of their methods moves them on
STREAM_METHODS = ("decompress", "flush")
# These write to no argument but as listed here. The others' calls are also watched when they run.
FULLY_KNOWN = frozenset(
    """binascii builtins cmath collections copy dataclasses datetime decimal fractions hashlib itertools json math
    operator re statistics string struct unicodedata zlib blake2 md5 sha1 sha2 sha256 sha3 sha512 sre""".split()  # noqa: SIM905
)
CHANGERS = frozenset(
    """add append appendleft clear copyto difference_update discard extend extendleft fill fill_diagonal insert
    intersection_update move_to_end place pop popitem popleft put put_along_axis putmask remove resize reverse rotate
    setdefault setfield setflags sort subtract symmetric_difference_update update setitem delitem setattr delattr
    iadd isub imul ifloordiv itruediv imod ipow iand ior ixor ilshift irshift imatmul iconcat next send at missing
    init byteswap call frombytes fromlist itemset methodcaller""".split()  # noqa: SIM905
)
NOT_IN_NUMPY = frozenset(("add", "append", "insert", "resize", "sort", "subtract"))  # its functions of these names copy
COPIERS = frozenset(
    """abs add and argsort argwhere array astype concatenate copy count_nonzero deepcopy delete digest dot empty_like eq
    flatten floordiv format full_like ge gt hexdigest hstack insert invert join le lt matmul mod mul ne neg nonzero
    ones_like or pad repeat roll sort sorted stack sub sum take tile tobytes tolist truediv vstack where xor
    zeros_like""".split()  # noqa: SIM905
)
COPIERS_IN_NUMPY = frozenset(
    """all allclose any append argmax argmin array_equal clip cumsum diff flatnonzero isclose isin max mean min norm
    prod round searchsorted unique""".split()  # noqa: SIM905
)
CARELESS = frozenset(("contains", "eq", "get", "getitem", "hash", "isinstance", "len", "ne"))  # of the order of a set
ACCESSORS = frozenset(("getitem", "get", "getattr", "own_attribute", "class_getitem"))  # they make nothing new


def name_of(function: Any) -> str:
    return str(getattr(function, "__name__", type(function).__name__)).strip("_")


def module_of(function: Any) -> str:
    """Where it, or the class that it is a method of, was defined."""
    owner = getattr(function, "__objclass__", None)
    if owner is None and isinstance(function, BuiltinFunctionType) and not function.__module__:
        owner = function.__self__ if isinstance(function.__self__, type) else type(function.__self__)
    return getattr(function if owner is None else owner, "__module__", None) or type(function).__module__


def package_of(function: Any) -> str:
    return module_of(function).lstrip("_").partition(".")[0]


def is_library(function: Any) -> bool:
    return package_of(function) in PURE_PACKAGES


def is_translated(function: Any) -> bool:
    module = module_of(function)
    return not is_library(function) or (module.startswith(TRANSLATED) and module != "networkx.classes.function")


def is_pure(function: Any) -> bool:
    """Whether it depends on its arguments alone, and changes none but those that `changed` gives."""
    module, name = module_of(function), getattr(function, "__name__", "")
    if module == "builtins" and not hasattr(function, "__objclass__") and name in IMPURE_BUILTINS:
        return False
    if name in IMPURE.get(package_of(function), "").split():
        return False
    words = {*module.split("."), *name.split("_"), name[:4]}
    return is_library(function) and (words.isdisjoint(IMPURE_WORDS) or name == "loads")


def makes_a_copy(function: Any) -> bool:
    """Whether its result is new, and no view of an argument."""
    name, is_numpys = name_of(function), module_of(function).startswith("numpy")
    return name in COPIERS or (is_numpys and (name in COPIERS_IN_NUMPY or type(function).__name__ == "ufunc"))


def changes_first(function: Any) -> bool:
    name, module = name_of(function), module_of(function)
    if module in ("operator", "_operator") and name == "add":
        return False
    if getattr(function, "__name__", "") == "__add__":
        return False
    if module.startswith("numpy") and name in (*NOT_IN_NUMPY, "partition"):
        return hasattr(function, "__objclass__") or getattr(function, "__qualname__", "").startswith("MaskedArray.")
    return is_changer(name) or getattr(function, "__objclass__", type).__name__ in STREAMS


def changed(function: Any, args: list[Value], keywords: Keywords) -> list[Value]:
    """The arguments that a call may change."""
    package, given = package_of(function), [*args, *keywords.values()]
    named = keywords if package in FULLY_KNOWN else dict(zip(parameters(function), args, strict=False)) | keywords
    targets = [value for name, value in named.items() if name in OUTPUTS and value != NONE]
    if type(function).__name__ == "ufunc":
        targets = [*args[function.nin :], *(keywords[name] for name in keywords if name == "out")]
    if (position := WRITERS.get(package, {}).get(name_of(function))) is not None:
        targets += given[position : position + 1]
    if any(name.startswith("overwrite") and value != FALSE for name, value in named.items()):
        targets += given
    is_declared = getattr(function, "mutates_input", False) and "copy" not in parameters(function)  # as networkx does
    is_asked = named.get("copy", TRUE) != TRUE or named.get("inplace", FALSE) != FALSE
    return given[:1] + targets if changes_first(function) or is_declared or is_asked else targets


def parameters(function: Any) -> list[str]:
    """An older NumPy gives those of its compiled functions only in their docs."""
    with suppress(TypeError, ValueError):
        return [*signature(function).parameters]
    listed = re.match(r"\s*(\w+\.)?\w+\((.*?)\)\n", str(function.__doc__), re.DOTALL)
    names = re.findall(r"(?:^|,)\s*(\w+)", re.sub(r"\(.*?\)", "tuple", listed[2])) if listed else []
    return ["self", *names] if hasattr(function, "__objclass__") else names


def is_changer(name: str) -> bool:
    return name in CHANGERS or name.startswith(("add_", "remove_", "set_", "clear_"))
