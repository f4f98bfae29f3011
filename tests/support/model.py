"""A scripted chat-completions endpoint. It knows the right answers, and gives those that the prompt shows."""

import json

from tests.support.server import Answer


def squeeze(text):
    return "".join(str(text).split())


def completion(content, finish="stop", **message):
    text = content if content is None or isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": text, **message},
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    body = {
        "id": "c",
        "object": "chat.completion",
        "created": 0,
        "model": "m",
        "choices": [choice],
        "usage": usage,
    }
    return Answer(json.dumps(body), type="application/json")


def refusal(status, message, code=None):
    body = json.dumps({"error": {"message": message, "code": code}})
    return Answer(body, status, "application/json", {"Retry-After-Ms": "1"})


class KnowingModel:
    """`records` hold each field as the site spells it; the first field names the record.

    `tamper(request, answer)` may return another answer, or a whole HTTP `Answer`.
    """

    def __init__(self, records, tamper=None):
        self.records, self.tamper = records, tamper
        self.requests = []

    @property
    def prompts(self):
        return [request["messages"][1]["content"] for request in self.requests]

    def __call__(self, asked):
        request = json.loads(asked.body)
        self.requests.append(request)
        answer = self.answer(request) if "response_format" in request else None
        tampered = self.tamper(request, answer) if self.tamper else None
        return (
            tampered if isinstance(tampered, Answer) else completion(answer if tampered is None else tampered)
        )

    def answer(self, request):
        text = squeeze(request["messages"][1]["content"])
        asked = request["response_format"]["json_schema"]["schema"]["properties"]
        named = [record for record in self.records if squeeze(_name(record)) in text]
        named.sort(key=lambda record: text.index(squeeze(_name(record))))
        if "_records" in asked:
            asked = asked["_records"]["items"]["properties"]
            return {"_records": [_shown(record, asked, text) for record in named]}
        best = max(
            named, key=lambda r: (text.startswith(f"Record:{squeeze(_name(r))}"), _count(r, text)), default={}
        )
        return _shown(best, asked, text)


def _name(record):
    return next(iter(record.values()))


def _count(record, text):
    return sum(isinstance(value, str) and squeeze(value) in text for value in record.values())


def _shown(record, asked, text):
    def if_shown(value):
        return None if isinstance(value, str) and squeeze(value) not in text else value

    return {name: if_shown(record.get(name)) for name in asked}
