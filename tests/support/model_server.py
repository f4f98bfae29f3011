"""A real model behind an OpenAI-compatible endpoint, for recording cassettes."""

import json

from extraction.model.embedded import EmbeddedModel
from extraction.model.protocol import Question
from tests.support.server import Answer


class RealModel:
    """A site for `Server`."""

    def __init__(self):
        self._models = {}

    def __call__(self, asked):
        request = json.loads(asked.body)
        name, schema = request["model"], request["response_format"]["json_schema"]["schema"]
        model = self._models.setdefault(name, EmbeddedModel(f"local:{name}", print))
        reply = model.answer(Question("cassette", "", request["messages"], schema))
        message = {"role": "assistant", "content": reply.text}
        body = {
            "id": "local",
            "object": "chat.completion",
            "created": 0,
            "model": name,
            "choices": [{"index": 0, "finish_reason": reply.finish, "message": message}],
            "usage": {
                "prompt_tokens": reply.input_tokens,
                "completion_tokens": reply.output_tokens,
                "total_tokens": reply.input_tokens + reply.output_tokens,
            },
        }
        return Answer(json.dumps(body), type="application/json")
