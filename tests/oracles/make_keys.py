"""Prints the keys that every oracle is asked about: one a line in hex, and "null" for the null key."""

import random

# Each hashes to the minimum 32-bit integer, where the ways of dropping a sign part company.
MINIMUM_HASHES = {
    "FNV-1a": "1468509572224",
    "murmur2": "hn2yncu9",
    "CRC-32": "3q6hewpj",
    "Murmur3": "y3ls1hgv",
    "Java's string hash": "polygenelubricants",
    "Flink's key group hash": "DCERABB",
}
TEXTS = ["", " ", "order-42", "TT0124", "k1", "k2", "a b ", "é", "thingäöüÄÖÜ", "日本語のキー", "🔥", "a🔥b", "\ufeffbom", "e\u0301"]
BYTES = ["00", "0020", "ff", "80", "ff0080", "00000001", "0000000000000001", "80000000", "836f0755", "c328", "eda080"]


def keys() -> list[bytes]:
    chance = random.Random(1)
    found = [text.encode() for text in [*TEXTS, *MINIMUM_HASHES.values()]] + [bytes.fromhex(text) for text in BYTES]
    for length in [*range(1, 34), 64, 255]:
        found.append(chance.randbytes(length))
        found.append("".join(chance.choices("abcdefghijklmnopqrstuvwxyz0123456789-", k=length)).encode())
        found.append("".join(chance.choices("aéñЖ中😀", k=length)).encode())
    return found


print("null")
for key in keys():
    print(key.hex())
