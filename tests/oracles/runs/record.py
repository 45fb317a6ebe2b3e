"""Has real clients send to real brokers, and prints what they did in the format of ../README.md.

A client's program takes an address, a topic and a file of values. It prints its version, and then reads lines of
"id batch-bytes linger-ms codec rate count". For each line it sends that many keyless records, and prints their
partitions in the order of sending.
"""

import hashlib
import itertools
import subprocess
import sys
import urllib.request
from pathlib import Path

PARTITIONS = 24
SECONDS = 4
HERE = Path(__file__).parent

Plan = list[tuple[str, int, int, str, int, int]]


def output_of(command: list[str], given: str = "") -> list[str]:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


def write_values(path: Path) -> None:
    """Values of 100 bytes that compress as JSON does. real_runs_test.cpp makes the same ones."""
    digests = (hashlib.md5(str(number).encode()).hexdigest() for number in range(20_000))
    path.write_text("".join(
        f'{{"id":"{each[:16]}","customer":"customer-{each[16:19]}","status":"paid","currency":"EUR","total":"{each[19:24]}"}}\n'
        for each in digests))


def stays_in(partitions: list[int]) -> list[tuple[int, int]]:
    """Each stretch of records on one partition: the partition, and the number of records."""
    return [(partition, len(list(records))) for partition, records in itertools.groupby(partitions)]


def summary_of(senders: list[list[int]]) -> str:
    stays = [stays_in(each) for each in senders]
    # The end of the run cuts each sender's last stay short.
    lengths = [sorted(length for _, length in each[:-1] or each) for each in stays]
    short, usual, long = ([each[len(each) * tenths // 10] for each in lengths] for tenths in (1, 5, 9))
    switches = [(before, after) for each in stays for (before, _), (after, _) in itertools.pairwise(each)]
    # In a fixed order, whichever it is, a partition is always followed by the same one.
    successors: dict[int, int] = {}
    repeats = []
    for before, after in switches:
        if before in successors:
            repeats.append(successors[before] == after)
        successors[before] = after
    in_turn = 100 * sum(repeats) // max(len(repeats), 1)
    used = len({partition for each in senders for partition in each})
    return f"{min(short)} {usual[0]} {max(long)} {in_turn} {used}"


def every(name: str, batches: list[int], lingers: list[int], codecs: list[str], rates: list[int]) -> Plan:
    return [(name, *each, each[-1] * SECONDS) for each in itertools.product(batches, lingers, codecs, rates)]


def record(command: list[str], target: list[str], plan: Plan, brokers: int = 1, repeats: int = 1) -> None:
    print("Running", *dict.fromkeys(each[0] for each in plan), file=sys.stderr)
    # The first run only warms the client and the broker up.
    given = "".join(" ".join(map(str, each)) + "\n" for each in [max(plan, key=lambda each: each[-1]), *plan * repeats])
    library, _, *runs = output_of(command + target, given)
    print("#", library)
    for index, (name, *settings) in enumerate(plan):
        repeated = [[int(each) for each in line.split()] for line in runs[index::len(plan)]]
        if len(repeated) != repeats or min(map(min, repeated)) < 0:
            sys.exit(f"{name} did not deliver every record with {settings}")
        print("keyless", name, " ".join(map(str, [*settings, PARTITIONS, brokers])), summary_of(repeated), sep="\t")


def java(jars: str, source: str) -> list[str]:
    return ["java", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error", "-cp", f"{jars}/*", str(HERE / source)]


def record_kafka(work: Path, address: str, jars: str, jars_2_8: str, jars_2_3: str) -> None:
    record(java(jars, "KafkaRun.java"), [address, "three-leaders", str(work / "values.txt")],
           every("java", [16384], [0, 5, 50], ["none", "zstd"], [2000, 20000]), brokers=3, repeats=2)
    target = [address, "one-leader", str(work / "values.txt")]
    record(java(jars, "KafkaRun.java"), target,
           every("java", [4096, 16384], [0, 5, 50], ["none", "zstd"], [2000, 20000])
           + every("java", [16384], [5, 50], ["gzip", "snappy", "lz4"], [20000])
           + every("java", [131072], [5, 100], ["none"], [20000]), repeats=2)
    record(java(jars_2_8, "KafkaRun.java"), target,
           every("java-2.4", [4096, 16384], [0, 5, 50], ["none", "zstd"], [2000, 20000])
           + every("java-uniform-sticky", [16384], [5, 50], ["none"], [2000])
           + every("java-round-robin-skewed", [16384], [0, 50], ["none"], [2000]))
    record(java(jars_2_3, "KafkaRun.java"), target, every("java-2.3", [16384], [5], ["none"], [2000]))
    record([sys.executable, str(HERE / "python_run.py")], target,
           every("librdkafka", [4096, 1000000], [0, 5, 50], ["none", "zstd"], [2000, 10000])
           + every("kafka-python-sticky", [4096, 16384], [5, 50], ["none"], [1000])
           + every("kafka-python", [16384], [5], ["none"], [500]) + every("aiokafka", [16384], [5], ["none"], [500]))
    record([str(work / "go/runs/runs")], target,
           every("franz-go", [16384, 1000000], [0, 50], ["none"], [20000]) + every("sarama", [16384], [0], ["none"], [200]))
    record(["node", str(work / "node/node_run.js")], target, every("kafkajs", [16384], [0], ["none"], [200]))


def record_flink(work: Path, address: str, jars: str) -> None:
    # Flink loads the job's function by name, so the job cannot run from source.
    output_of(["javac", "-proc:none", "-cp", f"{jars}/*", "-d", str(work / "flink"), str(HERE / "FlinkRun.java")])
    before, after, rate, count = 4, 8, 6000, 90_000
    for partitioner, keys, parallelism in [("default", "keyless", 3), ("round-robin", "keyless", 3),
                                           ("fixed", "keyless", 3), ("fixed", "keyless", 6), ("default", "keyed", 3)]:
        print("Running Flink", partitioner, keys, file=sys.stderr)
        library, *lines = output_of([
            "java", "-cp", f"{work}/flink:{jars}/*", "FlinkRun", address, f"flink-{partitioner}-{keys}-{parallelism}", partitioner, keys,
            *map(str, [parallelism, before, after, rate, count])])
        records = [line.split() for line in lines]
        subtasks = [[int(each[1]) for each in records if each[0] == str(subtask)] for subtask in range(parallelism)]
        print("#", library)
        if keys == "keyed":
            for partitions, ordered in [(before, reversed(records)), (after, records)]:
                homes = {key: partition for _, partition, key in ordered}
                print("grown-keys", f"flink-{partitioner}", partitions,
                      " ".join(homes[f"user-{number}"] for number in range(100)), sep="\t")
            continue
        late = [sorted(set(each[len(each) // 2:])) for each in subtasks]
        print("grown", f"flink-{partitioner}", f"{parallelism} {before} {after}",
              " ".join(",".join(map(str, each)) for each in late), sep="\t")
        if partitioner != "fixed":
            print("keyless", f"flink-{partitioner}", f"16384 5 none {rate // parallelism} {count // 2} {after} 1",
                  summary_of([each[len(each) // 2:] for each in subtasks]), sep="\t")


def create_pulsar_topic(url: str, topic: str) -> None:
    # The sandbox is on loopback, so no proxy applies.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    opener.open(urllib.request.Request(f"{url}/admin/v2/persistent/public/default/{topic}/partitions",
                                       str(PARTITIONS).encode(), {"Content-Type": "application/json"}, method="PUT"))


def record_subscriptions(_work: Path, url: str, address: str, jars: str, *types_and_ids: str) -> None:
    create_pulsar_topic(url, "subscribed")
    print(*output_of(java(jars, "PulsarSubscriptions.java") + [address, "subscribed", *types_and_ids]), sep="\n")


def record_pulsar(work: Path, url: str, address: str, jars: str) -> None:
    create_pulsar_topic(url, "keyless")
    target = [address, "keyless", str(work / "values.txt")]

    def variants(*names: str) -> Plan:
        return [each for name in names for each in every(name, [131072], [10], ["none"], [500])]

    record(java(jars, "PulsarRun.java"), target,
           every("pulsar-java", [4096, 131072], [1, 10], ["none", "zstd"], [1000, 10000])
           + variants("pulsar-java-unbatched", "pulsar-java-single"))
    record([sys.executable, str(HERE / "python_run.py")], target,
           every("pulsar-cpp", [4096, 131072], [10, 50], ["none", "zstd"], [1000, 5000])
           + variants("pulsar-python", "pulsar-python:empty-key", "pulsar-cpp-single"))
    record([str(work / "go/runs/runs")], target,
           every("pulsar-go", [4096, 131072], [10, 50], ["none"], [1000, 5000]) + variants("pulsar-go-unbatched"))


if __name__ == "__main__":
    system, folder, *arguments = sys.argv[1:]
    write_values(Path(folder) / "values.txt")
    recorders = {"kafka": record_kafka, "flink": record_flink, "pulsar": record_pulsar, "subscriptions": record_subscriptions}
    recorders[system](Path(folder), *arguments)
