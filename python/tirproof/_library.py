"""Calls the C library; see lib/tirproof.h. ctypes releases the GIL around each call."""

import ctypes
import functools
import json
import os
from collections.abc import Iterable, Mapping
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_void_p, py_object
from pathlib import Path
from typing import Any, NamedTuple

from ._workers import perform

NATIVE = Path(__file__).parent / "_native"


def _c_string(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a null character")
    return os.fsencode(text)


class File(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("bytes", c_char_p), ("length", c_size_t))


def file_of_text(label: str, text: str) -> File:
    content = text.encode()
    return File(label.encode(), content, len(content))


def file_at(path: str) -> File:
    return File(_c_string(path))


class Answer(NamedTuple):
    text: str
    data: dict[str, Any]
    arrays: dict[str, bytes]


class _Array(ctypes.Structure):
    """A File whose bytes may hold nulls."""

    _fields_ = (("name", c_char_p), ("bytes", c_void_p), ("length", c_size_t))


class _Answer(ctypes.Structure):
    _fields_ = (
        ("kind", c_int),
        ("status", c_int),
        ("text", c_char_p),
        ("json", c_char_p),
        ("arrays", POINTER(_Array)),
        ("array_count", c_size_t),
    )


Receiver = ctypes.CFUNCTYPE(c_bool, py_object, POINTER(_Answer))


def _library_path() -> str:
    return os.environ.get("TIRPROOF_LIBRARY", str(NATIVE / "libtirproof.so"))


def program_path() -> Path:
    """The command line, which lies beside the library."""
    return Path(_library_path()).with_name("tirproof")


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(_library_path())
    prototypes: list[tuple[Any, Any, list[Any]]] = [
        (loaded.tirproof_job_new, c_void_p, [Receiver, py_object]),
        (loaded.tirproof_job_free, None, [c_void_p]),
        (loaded.tirproof_job_cancel, None, [c_void_p]),
        (loaded.tirproof_job_set, c_char_p, [c_void_p, c_char_p, c_char_p]),
        (loaded.tirproof_job_add_input, c_char_p, [c_void_p, c_char_p, c_char_p, c_size_t]),
    ]
    for function, result, arguments in prototypes:
        function.restype, function.argtypes = result, arguments
    return loaded


def _receive(received: list[Answer | BaseException], pointer: Any) -> bool:
    try:
        answer = pointer[0]
        if line := answer.json:
            arrays = answer.arrays[: answer.array_count] if answer.array_count else ()
            copies = {array.name.decode(): ctypes.string_at(array.bytes, array.length) for array in arrays}
            text = answer.text.decode(errors="replace").rstrip("\n")
            received.append(Answer(text, json.loads(line.decode()), copies))
    except BaseException as failure:  # ctypes would print it and carry on
        received.append(failure)
        return False
    return True


_RECEIVER = Receiver(_receive)


def _accept(complaint: bytes | None) -> None:
    if complaint:
        raise ValueError(complaint.decode(errors="replace").removeprefix("--"))


class Job:
    """One call of a command. The thread that runs it keeps it alive, even if its caller is interrupted."""

    _handle = None

    def __init__(self, settings: Iterable[tuple[str, str | None]], inputs: Mapping[str, bytes] = {}) -> None:
        self._library = library()
        self._received: list[Any] = []
        self._handle = handle = self._library.tirproof_job_new(_RECEIVER, self._received)
        if not handle:
            raise MemoryError
        for name, value in settings:
            encoded = None if value is None else _c_string(value)
            _accept(self._library.tirproof_job_set(handle, name.encode(), encoded))
        for name, npy in inputs.items():
            _accept(self._library.tirproof_job_add_input(handle, _c_string(name), npy, len(npy)))

    def __del__(self) -> None:
        if self._handle:
            self._library.tirproof_job_free(self._handle)

    def _cancel(self) -> None:
        self._library.tirproof_job_cancel(self._handle)

    def call(self, command: str, *files: File) -> list[Answer]:
        function = getattr(self._library, command)
        perform(lambda: function(c_void_p(self._handle), *map(ctypes.byref, files)), self._cancel)
        if self._received and isinstance(self._received[-1], BaseException):
            raise self._received[-1]
        return self._received
