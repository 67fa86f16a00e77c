import os

import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

EXAMPLES = int(os.environ.get("PURPORT_FUZZ_EXAMPLES", 8))  # for each route
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_generated_requests_get_the_documented_replies(serve, model):
    server = serve(model, "--review")
    document = server.guest.get("/openapi.json").json()
    # With made-up names, every request would stop at the first check.
    slots = {"enum": list(server.guest.get("/v1/model").json()["slots"])}
    for record in document["components"]["schemas"].values():
        fields = record["properties"]
        if record["title"] in ("Edit", "Listing", "Search"):
            fields["slot"] = slots
        if "timezone" in fields:
            fields["timezone"] = {"enum": ["Asia/Tokyo", None]}
            fields["intents"] = {"enum": [["wake_up"], None]}
            fields["entries"]["anyOf"][0]["propertyNames"] = slots
    operations = [found.ok() for found in schemathesis.openapi.from_dict(document).get_all_operations()]
    answered = set()

    def check(case):
        headers = {"Authorization": f"Bearer {server.token}"}
        if case.call_and_validate(base_url=server.url, headers=headers, checks=CHECKS).status_code == 200:
            answered.add(case.path)

    for operation in operations:
        rules = {
            "derandomize": True,
            "database": None,
            "deadline": None,
            "suppress_health_check": [*HealthCheck],
        }
        settings(max_examples=EXAMPLES, **rules)(given(operation.as_strategy())(check))()
    assert {"/v1/parse", "/v1/catalog/add", "/v1/review/dismiss", "/model/parse"} <= answered
