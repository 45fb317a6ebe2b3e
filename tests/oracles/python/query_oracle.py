"""Seeded orders and payments, and what some queries must answer, worked out from kcat's output with Apache's Avro.

Usage: query_oracle.py schema | orders | payments | answers SERVERS ORDERS PAYMENTS
"""

import base64
import io
import json
import random
import subprocess
import sys
from collections import Counter

import avro.io
import avro.schema

SCHEMA = json.dumps({"type": "record", "name": "Payment", "fields": [
    {"name": "order", "type": "long"}, {"name": "cents", "type": "long"}, {"name": "method", "type": ["null", "string"]}]})
PARSED = avro.schema.parse(SCHEMA)
FRAMING = b"\0\0\0\0\7"
START = 1_700_000_000_000
# Neighbours that a double cannot tell apart.
FIRST_ID = 2**63 - 5000


def make_orders(draw):
    for number in range(3000):
        order = {"id": FIRST_ID + number, "status": draw.choice(["open", "paid", "zurück", None]),
                 "amount": draw.randrange(-10**12, 10**12), "items": [{"sku": draw.choice("abc")}] * draw.randrange(3)}
        if draw.random() < 0.1:
            del order["status"]
        yield {"key": None if draw.random() < 0.05 else f"k{draw.randrange(800)}",
               "value": None if draw.random() < 0.05 else json.dumps(order, ensure_ascii=draw.random() < 0.5),
               "headers": [{"name": "source", "value": draw.choice(["web", "app", None])}],
               "timestamp": START + number * 10 + draw.randrange(-300, 300), "partition": draw.randrange(3)}


def make_payments(draw):
    for number in draw.choices(range(3000), k=2500):
        encoded = io.BytesIO()
        payment = {"order": FIRST_ID + number, "cents": draw.randrange(-2**50, 2**50), "method": draw.choice(["card", None])}
        avro.io.DatumWriter(PARSED).write(payment, avro.io.BinaryEncoder(encoded))
        value = {"value": None} if draw.random() < 0.05 else {"value_base64": base64.b64encode(FRAMING + encoded.getvalue()).decode()}
        yield {"key": f"p{number}", **value, "timestamp": START + number * 10 + 400, "partition": draw.randrange(2)}


def read(servers, topic, decode):
    layout = "%p %o %T %K %S %h\n%k%s"
    output = io.BytesIO(subprocess.check_output(["kcat", "-b", servers, "-C", "-e", "-q", "-t", topic, "-f", layout]))
    while line := output.readline().decode():
        *numbers, headers = line.rstrip("\n").split(" ")
        partition, offset, time, key_size, value_size = map(int, numbers)
        key = output.read(key_size).decode() if key_size >= 0 else None
        value = decode(output.read(value_size)) if value_size >= 0 else None
        source = headers.removeprefix("source=")
        yield {"partition": partition, "offset": offset, "time": time, "key": key, "deleted": value is None,
               "source": None if source == "NULL" else source, **(value or {})}


def decode_payment(value):
    return avro.io.DatumReader(PARSED).read(avro.io.BinaryDecoder(io.BytesIO(value[len(FRAMING):])))


def answer(orders, payments):
    """Yields each query with its rows, whose columns are named a, b and c."""
    yield ("select value ->> 'status' a, count(*) b from {orders} group by 1",
           Counter(order.get("status") for order in orders).items())
    yield ("select count(key) a, count(*) - count(value) b, sum(json_extract(value, '$.amount')) c from {orders}",
           [(sum(order["key"] is not None for order in orders), sum(order["deleted"] for order in orders),
             sum(order.get("amount", 0) for order in orders))])
    yield (f"select value ->> 'id' a, offset b, headers ->> 'source' c from {{orders}} where partition = 1 and offset >= 100 "
           f"and timestamp between {START + 9000} and {START + 20000}",
           [(order.get("id"), order["offset"], order["source"]) for order in orders
            if order["partition"] == 1 and order["offset"] >= 100 and 9000 <= order["time"] - START <= 20000])
    yield ("select i.value ->> 'sku' a, count(*) b from {orders} o, json_each(o.value -> 'items') i group by 1",
           Counter(item["sku"] for order in orders for item in order.get("items", [])).items())
    methods = {payment.get("method") for payment in payments}
    yield ("select value ->> 'method' a, sum(value ->> 'cents') b, max(value ->> 'order') c from {payments} group by 1",
           [(method, sum(each.get("cents", 0) for each in payments if each.get("method") == method),
             max(each.get("order", 0) for each in payments if each.get("method") == method)) for method in methods])
    yield ("select key a, count(*) b from {payments} group by key having b > 1",
           [each for each in Counter(payment["key"] for payment in payments).items() if each[1] > 1])
    paid = {payment["order"] for payment in payments if not payment["deleted"]}
    yield ("select o.value ->> 'id' a from {orders} o left join {payments} p on p.value ->> 'order' = o.value ->> 'id' "
           "where p.offset is null", [(order.get("id"),) for order in orders if order.get("id") not in paid])
    placed = {order["id"]: order["time"] for order in orders if not order["deleted"]}
    yield ("select p.value ->> 'order' a, p.timestamp - o.timestamp b from {orders} o join {payments} p "
           "on p.value ->> 'order' = o.value ->> 'id'",
           [(each["order"], each["time"] - placed[each["order"]]) for each in payments if each.get("order") in placed])


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


if sys.argv[1] == "schema":
    print(SCHEMA)
elif sys.argv[1] == "answers":
    address, order_topic, payment_topic = sys.argv[2:]
    for sql, rows in answer(list(read(address, order_topic, json.loads)), list(read(address, payment_topic, decode_payment))):
        print(compact({"sql": sql.format(orders=order_topic, payments=payment_topic),
                       "rows": [compact(dict(zip("abc", row))) for row in rows]}))
else:
    for record in {"orders": make_orders, "payments": make_payments}[sys.argv[1]](random.Random(20)):
        print(compact(record))
