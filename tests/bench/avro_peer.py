"""Confluent's Python client, as the writer and the peer of the Avro search.

Usage: avro_peer.py fill|search SERVERS REGISTRY TOPIC RECORDS MATCHES NEEDLE
"""

import json
import random
import sys

from confluent_kafka import OFFSET_BEGINNING, Consumer, Producer, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient, topic_subject_name_strategy
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

FIELDS = {
    "id": "long",
    "customer": "string",
    "amount": "double",
    "placed": {"type": "long", "logicalType": "timestamp-millis"},
    "tags": {"type": "array", "items": "string"},
    "note": ["null", "string"],
    "ref": "string",
}
SCHEMA = {"type": "record", "name": "Order", "fields": [{"name": name, "type": FIELDS[name]} for name in FIELDS]}

action, servers, registry_url, topic = sys.argv[1:5]
records, matches, needle = int(sys.argv[5]), int(sys.argv[6]), sys.argv[7]
registry = SchemaRegistryClient({"url": registry_url})
context = SerializationContext(topic, MessageField.VALUE)
naming = {"subject.name.strategy": topic_subject_name_strategy}


def fill() -> None:
    random.seed(1)
    serialize = AvroSerializer(registry, json.dumps(SCHEMA), conf=naming)
    producer = Producer({"bootstrap.servers": servers, "queue.buffering.max.messages": records})
    for number in range(records):
        order = {
            "id": number,
            "customer": f"c-{random.randrange(50_000)}",
            "amount": random.randrange(100_000) / 100,
            "placed": 1_700_000_000_000 + number,
            "tags": random.sample(["gift", "express", "fragile", "bulk"], 2),
            "note": random.randbytes(60).hex(),
            "ref": needle if number % (records // matches) == 7 else "ref-0000000",
        }
        producer.produce(topic, serialize(order, context))
    producer.flush()


def search() -> None:
    deserialize = AvroDeserializer(registry, conf=naming)
    consumer = Consumer({"bootstrap.servers": servers, "group.id": "peer", "enable.auto.commit": False,
                         "fetch.wait.max.ms": 10, "queued.min.messages": 10_000_000,
                         "queued.max.messages.kbytes": 2_097_151})
    partitions = consumer.list_topics(topic).topics[topic].partitions
    consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING) for partition in partitions])
    left = records
    while left > 0:
        for message in consumer.consume(min(left, 10_000), 1):
            left -= 1
            order = deserialize(message.value(), context)
            if order["ref"] == needle:
                print(order)


{"fill": fill, "search": search}[action]()
