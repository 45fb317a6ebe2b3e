"""Has Confluent's own serializers write records. Prints: serialized, schema file, message, bytes in hex, their JSON."""

import base64
import datetime
import decimal
import importlib
import importlib.metadata
import json
import sys
import tempfile
import uuid
from pathlib import Path

import grpc_tools
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import json_format
from grpc_tools import protoc

HERE = Path(__file__).parent
REGISTRY = SchemaRegistryClient.new_client({"url": "mock://"})


def spell(value):
    """JSON as the manual says that Avro is shown, with Python's own spelling of each logical type."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{spell(name)}:{spell(item)}" for name, item in value.items()) + "}"
    if isinstance(value, decimal.Decimal):
        return str(value)
    if isinstance(value, bytes):
        value = base64.b64encode(value).decode()
    elif isinstance(value, datetime.datetime):
        value = value.isoformat(timespec="microseconds" if value.tzinfo else "milliseconds").replace("+00:00", "Z")
    elif isinstance(value, datetime.time):
        value = value.isoformat(timespec="milliseconds")
    elif isinstance(value, (datetime.date, uuid.UUID)):
        value = str(value)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def report(file, message, serializer, value, text):
    data = serializer(value, SerializationContext(file + message, MessageField.VALUE))
    print("serialized", file, message, data.hex(), text, sep="\t")


def avro():
    REGISTRY.register_schema("money", Schema((HERE / "money.avsc").read_text(), "AVRO"))
    order = Schema((HERE / "order.avsc").read_text(), "AVRO", [SchemaReference("shop.Money", "money", 1)])
    for number, note, amount in [(73314510714175488, 'größer "☃"\n', "23958446825181076828.05"), (-1, None, "-1.28"), (0, "", "0.00"), (7, None, "1.28")]:
        value = {"id": number, "note": note, "total": {"amount": decimal.Decimal(amount), "currency": "USD"}, "tags": ["a", "b"][: abs(number)]}
        report("order.avsc", "", AvroSerializer(REGISTRY, order), value, spell(value))
    value = None
    for year, sign in [(1969, -1), (2031, 1)]:
        moment = datetime.datetime(year, 12, 31, 23, 59, 58, 123456, datetime.timezone.utc)
        value = {
            "flag": sign > 0, "small": sign * 2147483647, "ratio": sign * 0.25, "exact": sign * 0.1, "raw": b"\xff\x00\x80",
            "counts": {"k": sign * 9223372036854775807}, "day": moment.date(), "clock": datetime.time(13, 5, 0, 7000),
            "at": moment, "wall": moment.replace(tzinfo=None, microsecond=123000), "uuid": uuid.UUID(int=year),
            "rate": decimal.Decimal("0.0125") * sign, "next": value,
        }
        report("everything.avsc", "", AvroSerializer(REGISTRY, (HERE / "everything.avsc").read_text()), value, spell(value))


def protobuf():
    with tempfile.TemporaryDirectory() as folder:
        well_known = Path(grpc_tools.__file__).parent / "_proto"
        protoc.main(["", f"-I{HERE}", f"-I{well_known}", f"--python_out={folder}", "address.proto", "parcel.proto"])
        sys.path.append(folder)
        shop = importlib.import_module("parcel_pb2")
    parcel = shop.Parcel(id=73314510714175488, to={"city": "Köln"}, sent_at={"seconds": 1700000000}, labels=["fragile"])
    for message in [parcel, shop.Route.Stop(delay=-3, code=b"\xff\x00")]:
        text = spell(json_format.MessageToDict(message, preserving_proto_field_name=True))
        report("parcel.proto", message.DESCRIPTOR.full_name, ProtobufSerializer(type(message), REGISTRY), message, text)


for library in ["confluent-kafka", "fastavro", "protobuf"]:
    print("#", library, importlib.metadata.version(library))
avro()
protobuf()
payment = {"id": 23958446825181076828, "amount": 12.5}
report("payment.json", "", JSONSerializer((HERE / "payment.json").read_text(), REGISTRY), payment, json.dumps(payment))
