"""Prints the tokens that AWS's own signer makes for made-up keys at fixed times. It contacts nothing."""

import importlib.metadata

from aws_msk_iam_sasl_signer import MSKAuthTokenProvider
from botocore.credentials import CredentialProvider, Credentials
from freezegun import freeze_time

# The region, the time, the key's id, its secret, and a session token if it is a temporary key.
CASES: list[tuple[str, str, str, str, str]] = [
    ("us-east-1", "2026-01-02T03:04:05Z", "TESTKEYONE", "made-up/secret+one", ""),
    ("eu-central-1", "2026-12-31T23:59:59Z", "TESTKEYTWO", "made-up-secret-two", "a/session+token==~_."),
    ("cn-north-1", "2028-02-29T00:00:00Z", "TESTKEYTHREE", "s" * 80, "IQ/" * 300),
]


class FixedKeys(CredentialProvider):
    def __init__(self, keys: Credentials) -> None:
        super().__init__()
        self.keys = keys

    def load(self) -> Credentials:
        return self.keys


for library in ("aws-msk-iam-sasl-signer-python", "botocore"):
    print("#", library, importlib.metadata.version(library))
for region, time, key_id, secret, session in CASES:
    with freeze_time(time):
        provider = FixedKeys(Credentials(key_id, secret, session or None))
        token, expiry_ms = MSKAuthTokenProvider.generate_auth_token_from_credentials_provider(region, provider)
    print(region, time, key_id, secret, session, expiry_ms, token, sep="\t")
