"""The four model APIs that the clients speak: reading a request and streaming one move."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from conversation import Answer, Json, Say


@dataclass(frozen=True)
class Dialect:
    """`read` yields a request's texts, and `None` for each move that the model made in it."""

    read: Callable[[Json], Iterator[str | None]]
    stream: Callable[[Answer, str], str]


def prose(value: Any) -> str:
    """Joins the strings in any JSON value, since every API nests its text differently."""
    if isinstance(value, dict):
        return prose([inner for key, inner in value.items() if key not in ("type", "role")])
    if isinstance(value, list):
        return "\n".join(filter(None, map(prose, value)))
    return value if isinstance(value, str) else ""


def named_events(*events: tuple[str, Json]) -> str:
    return "".join(
        f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n"
        for name, fields in events
    )


def read_messages(body: Json) -> Iterator[str | None]:
    yield prose(body.get("system"))
    for message in body["messages"]:
        yield None if message["role"] == "assistant" else prose(message.get("content"))


def read_responses(body: Json) -> Iterator[str | None]:
    yield prose(body.get("instructions"))
    for item in body["input"]:
        is_move = item.get("role") == "assistant" or item.get("type", "").endswith("_call")
        yield None if is_move else prose([item.get("content"), item.get("output")])


def read_gemini(body: Json) -> Iterator[str | None]:
    yield prose(body.get("systemInstruction"))
    for content in body["contents"]:
        yield None if content.get("role") == "model" else prose(content["parts"])


def stream_anthropic(move: Answer, serial: str) -> str:
    if isinstance(move, Say):
        reason = "end_turn"
        empty: Json = {"type": "text", "text": ""}
        filling = {"type": "text_delta", "text": move.text}
    else:
        reason = "tool_use"
        empty = {"type": "tool_use", "id": f"toolu_{serial}", "name": move.tool, "input": {}}
        filling = {"type": "input_json_delta", "partial_json": json.dumps(move.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{serial}", "role": "assistant", "model": "scripted", "usage": usage}
    return named_events(
        ("message_start", {"message": {"type": "message", "content": [], **message}}),
        ("content_block_start", {"index": 0, "content_block": empty}),
        ("content_block_delta", {"index": 0, "delta": filling}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": reason}, "usage": usage}),
        ("message_stop", {}),
    )


def stream_responses(move: Answer, serial: str) -> str:
    item: Json
    if isinstance(move, Say):
        text = {"type": "output_text", "text": move.text}
        item = {"type": "message", "role": "assistant", "content": [text]}
    else:
        item = {"call_id": f"call_{serial}", "name": move.tool, "namespace": move.namespace}
        if isinstance(move.arguments, str):
            item.update(type="custom_tool_call", input=move.arguments)
        else:
            item.update(type="function_call", arguments=json.dumps(move.arguments))
    response = {"response": {"id": f"resp_{serial}"}}
    return named_events(
        ("response.created", response),
        ("response.output_item.done", {"item": item}),
        ("response.completed", response),
    )


def stream_gemini(move: Answer, serial: str) -> str:
    part: Json = (
        {"text": move.text}
        if isinstance(move, Say)
        else {"functionCall": {"name": move.tool, "args": move.arguments}}
    )
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return f"data: {json.dumps({'responseId': serial, 'candidates': [candidate]})}\n\n"


def stream_chat(move: Answer, serial: str) -> str:
    delta: Json = {"role": "assistant"}
    if isinstance(move, Say):
        reason = "stop"
        delta["content"] = move.text
    else:
        reason = "tool_calls"
        function = {"name": move.tool, "arguments": json.dumps(move.arguments)}
        delta[reason] = [
            {"index": 0, "id": f"call_{serial}", "type": "function", "function": function}
        ]
    chunk = {
        "id": serial,
        "object": "chat.completion.chunk",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "delta": delta, "finish_reason": reason}],
    }
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


BY_ENDPOINT = {
    "/messages": Dialect(read_messages, stream_anthropic),
    "/responses": Dialect(read_responses, stream_responses),
    ":streamGenerateContent": Dialect(read_gemini, stream_gemini),
    "/chat/completions": Dialect(read_messages, stream_chat),
}
