"""Asks kafka-python, aiokafka and the C++ library inside Pulsar's Python client. The format is in ../README.md."""

import ctypes
import sys
from collections.abc import Callable
from importlib.metadata import files, version
from types import SimpleNamespace

import aiokafka.partitioner
import kafka.partitioner.default
import kafka.partitioner.sticky

Rule = Callable[[bytes | None, list[int]], int | str]
KEYS = [None if line == "null" else bytes.fromhex(line) for line in sys.stdin.read().splitlines()]


def via_kafka_python(partitioner: type) -> Rule:
    def route(key: bytes | None, partitions: list[int]) -> int:
        cluster = SimpleNamespace(
            topics=lambda: {"t"},
            partitions_for_topic=lambda _: partitions,
            available_partitions_for_topic=lambda _: partitions,
        )
        return partitioner().partition("t", key, key, None, None, cluster)

    return route


def via_aiokafka(key: bytes | None, partitions: list[int]) -> int:
    return aiokafka.partitioner.DefaultPartitioner()(key, partitions, partitions)


def via_libpulsar(hash_class: str) -> Rule:
    """The wheel ships no headers, so the exported hash classes are called by their mangled names."""
    library = ctypes.CDLL(str(next(path for path in files("pulsar-client") if "libpulsar" in path.name).locate()))
    prefix = f"_ZN6pulsar{len(hash_class)}{hash_class}"
    instance = ctypes.create_string_buffer(64)
    library[prefix + "C1Ev"](instance)
    make_hash = library[prefix + "8makeHashERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"]

    class StdString(ctypes.Structure):
        _fields_ = [("data", ctypes.c_char_p), ("size", ctypes.c_size_t), ("capacity", ctypes.c_size_t * 2)]

    return lambda key, partitions: (
        "?" if key is None else make_hash(instance, ctypes.byref(StdString(key, len(key)))) % len(partitions)
    )


def answer(rule: Rule, key: bytes | None, partitions: list[int]) -> str:
    seen = {rule(key, partitions) for _ in range(12)}
    return str(seen.pop()) if len(seen) == 1 else "*"


for package in ("kafka-python", "aiokafka", "pulsar-client"):
    print("#", package, version(package))
for name, rule in {
    "kafka-python": via_kafka_python(kafka.partitioner.default.DefaultPartitioner),
    "kafka-python-sticky": via_kafka_python(kafka.partitioner.sticky.StickyPartitioner),
    "aiokafka": via_aiokafka,
    "pulsar-cpp": via_libpulsar("BoostHash"),
    "pulsar-cpp-java-string": via_libpulsar("JavaStringHash"),
    "pulsar-cpp-murmur3": via_libpulsar("Murmur3_32Hash"),
}.items():
    for count in (7, 12, 50, 9973):
        print("keyed", name, count, " ".join(answer(rule, key, list(range(count))) for key in KEYS), sep="\t")
