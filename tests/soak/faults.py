"""What goes wrong, decided by the seed and the request, so that it does not depend on their order."""

import json
import random
import re
import time
from collections import Counter
from dataclasses import replace

from tests.support.model import completion, refusal
from tests.support.server import Answer
from tests.support.sites import page

DOWNLOAD_TIMEOUT = 5
_FOR_EVER = 10**9


def _reset(_):
    raise ConnectionResetError


def _cut_off(answer):
    data = answer.body.encode() if isinstance(answer.body, str) else answer.body
    headers = {"Content-Length": len(data), "Connection": "close"}
    return replace(answer, body=data[: len(data) // 2], headers=headers)


def _stall(answer):
    time.sleep(DOWNLOAD_TIMEOUT + 1)
    raise ConnectionResetError


def _maintenance(_):
    text = "<h1>Down for maintenance</h1><p>The site is under maintenance. Please try again later.</p>"
    return Answer(page(text, "Down for maintenance"))


def _half_an_answer(answer):
    content = json.loads(answer.body)["choices"][0]["message"]["content"] or "{}"
    return completion(content[: len(content) // 2])


SITE_FAULTS = {
    "429": lambda _: Answer("Slow down", 429, headers={"Retry-After": "1"}),
    "503": lambda _: Answer("Busy", 503),
    "500": lambda _: Answer("Broken", 500),
    "reset": _reset,
    "cut off": _cut_off,
    "stall": _stall,
    "maintenance": _maintenance,
}
MODEL_FAULTS = {
    "429": lambda _: refusal(429, "Rate limit reached", "rate_limit_exceeded"),
    "500": lambda _: refusal(500, "The server had an error"),
    "reset": _reset,
    "malformed": _half_an_answer,
    "refused": lambda _: completion(None, refusal="I cannot help with that."),
}


class Faulty:
    """Wraps a site or a model. `hook` is called at every request."""

    def __init__(self, healthy, faults):
        self._healthy, self._faults = healthy, faults
        self.plan(0, 0)

    def plan(self, seed, share, share_lasting=0, hook=lambda: None):
        self._seed, self._share, self._share_lasting, self._hook = seed, share, share_lasting, hook
        self._tries = Counter()
        self.struck = {}  # the fault, by the request's target
        self.count = 0  # of the distinct requests struck
        self.answered = Counter()  # by target and body

    def __call__(self, asked):
        self._hook()
        answer, request = self._healthy(asked), (asked.target, asked.body)
        self._tries[request] += 1
        if answer is not None and (name := self._fault_for(request)):
            self.struck[asked.target] = name
            self.count += self._tries[request] == 1
            return self._faults[name](answer if isinstance(answer, Answer) else Answer(answer))
        self.answered[request] += 1
        return answer

    def _fault_for(self, request):
        chance = random.Random(f"{self._seed} {request[0]} {_without_ports(request[1])}")
        if chance.random() >= self._share:
            return None
        name = chance.choice(list(self._faults))
        is_lasting = chance.random() < self._share_lasting and name != "stall"
        times = _FOR_EVER if is_lasting else 1 if name == "stall" else chance.choice([1, 1, 2, 3])
        return name if self._tries[request] <= times else None


def _without_ports(body):
    return re.sub(rb"127\.0\.0\.1:\d+", b"", body)
