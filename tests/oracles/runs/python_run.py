"""Sends keyless records with the clients that have a Python API. record.py describes the input."""

import asyncio
import itertools
import sys
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Iterator

import aiokafka
import confluent_kafka
import kafka
import pulsar
from kafka.partitioner import StickyPartitioner

address, topic = sys.argv[1:3]
values = Path(sys.argv[3]).read_bytes().splitlines()


@dataclass
class Run:
    id: str
    batch_bytes: int
    linger_ms: int
    codec: str
    rate: int
    count: int

    def paced(self) -> Iterator[tuple[int, bytes]]:
        start = time.monotonic()
        for number, value in zip(range(self.count), itertools.cycle(values)):
            if (wait := start + number / self.rate - time.monotonic()) > 0:
                time.sleep(wait)
            yield number, value


def by_librdkafka(run: Run) -> list[int]:
    partitions = [-1] * run.count
    producer = confluent_kafka.Producer({"bootstrap.servers": address, "batch.size": run.batch_bytes,
                                         "linger.ms": run.linger_ms, "compression.type": run.codec})
    # Records that are sent before the partitions are known are all routed at once.
    producer.produce(topic, b"", partition=0)
    producer.flush()
    for number, value in run.paced():
        producer.produce(topic, value, on_delivery=lambda error, sent, at=number:
                         partitions.__setitem__(at, -1 if error else sent.partition()))
    producer.flush()
    return partitions


def by_kafka_python(run: Run) -> list[int]:
    chosen = {"partitioner": StickyPartitioner()} if run.id.endswith("sticky") else {}
    producer = kafka.KafkaProducer(bootstrap_servers=address, batch_size=run.batch_bytes, linger_ms=run.linger_ms, **chosen)
    producer.send(topic, b"", partition=0).get()
    sent = [producer.send(topic, value) for _, value in run.paced()]
    producer.close()
    return [each.get().partition for each in sent]


async def by_aiokafka(run: Run) -> list[int]:
    async with aiokafka.AIOKafkaProducer(bootstrap_servers=address, max_batch_size=run.batch_bytes,
                                         linger_ms=run.linger_ms) as producer:
        sent = [await producer.send(topic, value) for _, value in run.paced()]
        return [(await each).partition for each in sent]


def by_pulsar(run: Run) -> list[int]:
    partitions = [-1] * run.count
    client = pulsar.Client(address, logger=pulsar.FileLogger(pulsar.LoggerLevel.Error, "/dev/stderr"))
    modes = pulsar.PartitionsRoutingMode
    producer = client.create_producer(
        topic, batching_enabled=run.id == "pulsar-cpp", block_if_queue_full=True,
        batching_max_allowed_size_in_bytes=run.batch_bytes, batching_max_publish_delay_ms=run.linger_ms,
        compression_type=pulsar.CompressionType.ZSTD if run.codec == "zstd" else pulsar.CompressionType.NONE,
        message_routing_mode=modes.UseSinglePartition if run.id.endswith("single") else modes.RoundRobinDistribution)
    for number, value in run.paced():
        producer.send_async(value, lambda result, sent, at=number: partitions.__setitem__(at, sent.partition()),
                            partition_key="" if run.id.endswith(":empty-key") else None)
    producer.flush()
    client.close()
    return partitions


names = ["pulsar-client"] if address.startswith("pulsar:") else ["kafka-python", "aiokafka"]
versions = [f"{name} {version(name)} for Python" for name in names]
print(", ".join(versions + ([] if address.startswith("pulsar:") else [f"librdkafka {confluent_kafka.libversion()[0]}"])))
for line in sys.stdin:
    name, batch_bytes, linger_ms, codec, rate, count = line.split()
    planned = Run(name, int(batch_bytes), int(linger_ms), codec, int(rate), int(count))
    if name == "aiokafka":
        print(*asyncio.run(by_aiokafka(planned)))
    else:
        print(*{"librdkafka": by_librdkafka, "kafka": by_kafka_python, "pulsar": by_pulsar}[name.split("-")[0]](planned))
