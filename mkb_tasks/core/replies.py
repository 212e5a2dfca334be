"""What a server's reply says: the text, the reasoning before it, and why it ended."""

from typing import Any

from mkb_tasks.core.outcomes import Response


class Failure(Exception):
    """A request that got no response. Its text holds no secret."""

    def __init__(self, reason: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(reason)
        self.status, self.wait = status, wait


def read_reply(body: Any, think_end: str | None = None) -> Response:
    """In the form of OpenAI, Anthropic or SGLang. Any reasoning comes first, between <think> and </think>."""
    body = body[0] if isinstance(body, list) else body
    hidden = ((body.get("usage") or {}).get("completion_tokens_details") or {}).get("reasoning_tokens")
    choice = body["choices"][0] if "choices" in body else body
    message = choice.get("message") or choice
    ending = choice.get("finish_reason") or choice.get("stop_reason")
    ending = ending or ((choice.get("meta_info") or {}).get("finish_reason") or {}).get("type")
    thoughts = [message[name] for name in ("reasoning_content", "reasoning") if message.get(name)][:1]
    text = message.get("content") if "message" in choice or "content" in choice else choice["text"]
    if isinstance(text, list):
        thoughts += [str(part.get("thinking", "")) for part in text if "thinking" in part["type"]]
        text = "".join(part["text"] for part in text if part["type"] == "text")
    text = message.get("refusal") or text
    if ending == "content_filter" or (ending == "refusal" and not text):
        raise Failure("the provider's content filter", 400)
    cut = ending in ("length", "max_tokens", "model_length", "model_context_window_exceeded")
    if ending in ("error", "abort") or body.get("error") or (text is None and not (cut or thoughts)):
        raise ValueError("no response")
    text = text or ""
    if think_end and think_end in text:
        *thoughts, text = text.split(think_end)
    elif think_end and cut and not thoughts:
        thoughts, text = [text], ""
    if thoughts or hidden or (cut and not text):
        text = f"<think>{''.join(thoughts).removeprefix('<think>')}</think>{text}"
    return Response(text, cut if ending else None)
