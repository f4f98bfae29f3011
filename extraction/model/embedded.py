"""A small model run in this process through mistralrs, for those who have no key yet."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from extraction.model.protocol import ModelUnusable, Question, ReadingFailed, Reply, TooLong
from harvest.threads import in_thread

if TYPE_CHECKING:
    from mistralrs import Runner

LOCAL_PREFIX = "local:"
STARTER_MODEL = f"{LOCAL_PREFIX}HuggingFaceTB/SmolLM2-1.7B-Instruct"

_FILES: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.safetensors", "*.jinja"],
    "ignore_patterns": ["*/*"],
}
# Left free, a small model can fill its whole answer with white space.
_FIXED_SPACING = {"x-guidance": {"whitespace_flexible": False, "key_separator": ": ", "item_separator": ", "}}
_MOST_OUTPUT_TOKENS = 400


class EmbeddedModel:
    is_embedded = True
    concurrency = 1
    piece_tokens = 700

    def __init__(self, name: str, notify: Callable[[str], None]) -> None:
        self.name, self._notify = name, notify
        self._runner: Runner | None = None

    async def complete(self, question: Question, most_output_tokens: int | None) -> Reply:
        return await in_thread(lambda: self.answer(question))

    async def close(self) -> None:
        self._runner = None

    def answer(self, question: Question) -> Reply:
        """Blocks for as long as the model takes."""
        runner = self._runner = self._runner or self._load()
        from mistralrs import ChatCompletionRequest

        request = ChatCompletionRequest(
            model="default",
            messages=question.messages,
            max_tokens=_MOST_OUTPUT_TOKENS,
            temperature=0,
            grammar=json.dumps((question.schema or {}) | _FIXED_SPACING),
            grammar_type="json_schema",
        )
        try:
            response: Any = runner.send_chat_completion_request(request)
        except (ValueError, RuntimeError) as error:
            failure = TooLong if "length" in str(error) else ReadingFailed
            raise failure(f"the embedded model failed: {error}") from error
        choice, usage = response.choices[0], response.usage
        text = choice.message.content or ""
        if choice.finish_reason == "length":
            return Reply(text, "length", usage.prompt_tokens, usage.completion_tokens)
        return Reply(text, "stop", usage.prompt_tokens, usage.completion_tokens)

    def _load(self) -> "Runner":
        source = self.name.removeprefix(LOCAL_PREFIX)
        os.environ.setdefault("RUST_LOG", "error")
        try:
            folder = (
                Path(source).expanduser() if Path(source).expanduser().is_dir() else self._download(source)
            )
            self._notify(f"Loading {source}, which takes a while.")
            from mistralrs import Runner, Which

            which: Any = Which.Plain(model_id=str(folder))
            return Runner(which=which, in_situ_quant="Q8_0")
        except Exception as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelUnusable(
                f"The embedded model {source} cannot be loaded: {cause}. Check the name and the connection "
                "to huggingface.co, give a folder as `model: local:PATH`, or set OPENAI_API_KEY."
            ) from error

    def _download(self, repository: str) -> Path:
        from huggingface_hub import snapshot_download

        try:
            folder = Path(snapshot_download(repository, local_files_only=True, **_FILES))
            if any(folder.glob("*.safetensors")):
                return folder
        except OSError:
            pass
        self._notify(f"Downloading {repository}. This happens once.")
        return Path(snapshot_download(repository, **_FILES))
