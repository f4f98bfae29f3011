"""A scripted Batch API in front of a chat-completions endpoint."""

import json
import threading
import time
from email import message_from_bytes

from tests.support.harvesting import KEY
from tests.support.model import KnowingModel, refusal
from tests.support.server import Answer, Asked


def _json(body):
    return Answer(json.dumps(body), type="application/json")


class BatchApi:
    """A batch ends at the first look that finds `is_held` false. The hooks each take its number, from 1.

    `on_create(number)` runs once the batch exists, and may give the `Answer` that the client gets.
    `rejection(number, lines)` may give the error that fails the whole batch.
    `expires(number, line)` says that a line was not run.
    """

    def __init__(self, model):
        self.model = model
        self.is_held = False
        self.is_cancelled = False
        self.on_create = lambda number: None
        self.rejection = lambda number, lines: None
        self.expires = lambda number, line: False
        self.looked_at = threading.Event()
        self.files, self.batches = {}, []

    @classmethod
    def behind(cls, bench, serve, records, tamper=None):
        api = cls(KnowingModel(records, tamper))
        bench.environment |= {"OPENAI_BASE_URL": f"{serve(api).url}/v1", "OPENAI_API_KEY": KEY}
        return api

    @property
    def sizes(self):
        return [len(self._lines(batch)) for batch in self.batches]

    @property
    def keys(self):
        return [line["custom_id"] for batch in self.batches for line in self._lines(batch)]

    def __call__(self, asked):
        match asked.method, asked.path.split("/")[2:]:
            case "POST", ["files"]:
                return self._upload(asked)
            case "POST", ["batches"]:
                return self._create(json.loads(asked.body))
            case "GET", ["batches"]:
                return _json({"object": "list", "data": self.batches[::-1], "has_more": False})
            case "GET", ["batches", name]:
                return self._look(int(name.removeprefix("batch_")))
            case "GET", ["files", name, "content"]:
                return Answer(self.files[name], type="application/octet-stream")
        return refusal(404, "Only the Batch API is served here")

    def _store(self, content):
        name = f"file-{len(self.files)}"
        self.files[name] = content
        return name

    def _lines(self, batch):
        return [json.loads(line) for line in self.files[batch["input_file_id"]].splitlines()]

    def _upload(self, asked):
        form = message_from_bytes(f"Content-Type: {asked.headers['content-type']}\n\n".encode() + asked.body)
        parts = {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        assert parts["purpose"] == b"batch"
        return _json({"id": self._store(parts["file"]), "object": "file"})

    def _create(self, request):
        number = len(self.batches) + 1
        batch = request | {"id": f"batch_{number}", "status": "in_progress", "created_at": int(time.time())}
        lines = self._lines(batch)
        assert request["completion_window"] == "24h"
        assert {(line["method"], line["url"]) for line in lines} == {("POST", request["endpoint"])}
        assert len({line["custom_id"] for line in lines}) == len(lines)
        self.batches.append(batch)
        return self.on_create(number) or _json(batch)

    def _look(self, number):
        batch = self.batches[number - 1]
        if self.is_held:
            self.looked_at.set()
        elif batch["status"] == "in_progress":
            batch |= self._ending(number, self._lines(batch))
        return _json(batch)

    def _ending(self, number, lines):
        if error := self.rejection(number, lines):
            return {"status": "failed", "errors": {"object": "list", "data": [error]}}
        status, files = "cancelled" if self.is_cancelled else "completed", {}
        for line in reversed(lines):  # the service promises no order
            if self.is_cancelled or self.expires(number, line):
                status = "cancelled" if self.is_cancelled else "expired"
                error = {"code": f"batch_{status}", "message": "This request could not be executed."}
                name, result = "error_file_id", {"response": None, "error": error}
            else:
                answer = self.model(Asked("POST", line["url"], {}, json.dumps(line["body"]).encode()))
                response = {"status_code": answer.status, "body": json.loads(answer.body)}
                name = "output_file_id" if answer.status == 200 else "error_file_id"
                result = {"response": response, "error": None}
            files.setdefault(name, []).append(json.dumps({"custom_id": line["custom_id"]} | result))
        return {"status": status} | {name: self._store("\n".join(each)) for name, each in files.items()}
