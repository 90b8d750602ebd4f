"""Has a model with no tools fill in a strict form: the reader, the writer and the extractor."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from audit.llm.endpoint import Endpoint
from audit.llm.prices import Usage
from audit.llm.replies import Completion, Part, Response
from audit.schema.trail import Note, Role
from audit.schema.visibility import ProviderError

if TYPE_CHECKING:
    from openai import OpenAI
    from openai.types.chat import ChatCompletionMessageParam
    from openai.types.responses import ResponseInputParam

Schema = dict[str, Any]
Filled = TypeVar("Filled", bound=Part)

# Reasoning counts as output.
MOST_OUTPUT_TOKENS = 1500
# Room for the request, the delimiters and the provider's own framing.
_FRAMING_TOKENS = 1000
_CALL_ID, _FUNCTION = "call_1", "read_material"


@dataclass(frozen=True)
class Form(Generic[Filled]):
    role: Role
    instructions: str
    schema: Schema
    # What the reply is checked against here, since a server may ignore the schema.
    shape: type[Filled]
    # The most untrusted text that is sent.
    material_bytes: int = 0
    # Tells apart the forms of one role.
    part: str | None = None

    @property
    def name(self) -> str:
        return f"{self.role}_{self.part}" if self.part else self.role.value

    @property
    def most(self) -> Usage:
        """No token is shorter than a byte."""
        fixed = len(self.instructions.encode()) + len(json.dumps(self.schema))
        return Usage(fixed + self.material_bytes + _FRAMING_TOKENS, MOST_OUTPUT_TOKENS)


def object_of(**properties: Schema) -> Schema:
    """A strict schema requires every property and allows no other."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def list_of(items: Schema, most: int) -> Schema:
    return {"type": "array", "items": items, "maxItems": most}


def one_of(keys: Iterable[str]) -> Schema:
    return {"type": "string", "enum": [str(key) for key in keys]}


def one_of_numbers(numbers: Iterable[int]) -> Schema:
    return {"type": "integer", "enum": list(numbers)}


def or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def clipped(text: str, most_bytes: int) -> str:
    return text[:most_bytes].encode(errors="ignore")[:most_bytes].decode(errors="ignore")


def fenced(sources: Mapping[str, str]) -> str:
    """Each text under its id, between delimiters that its author cannot have known."""
    token = secrets.token_hex(16)
    return "\n".join(
        f"<<{token} {source}>>\n{text}\n<</{token}>>" for source, text in sources.items()
    )


@dataclass(frozen=True)
class StructuredModel(ABC):
    endpoint: Endpoint["OpenAI"]

    @abstractmethod
    def complete(
        self, form: Form[Filled], request: str, material: str | None, note: Note
    ) -> Filled | ProviderError:
        """`request` is ours. `material` is not, so it goes as the result of a pretend tool call."""

    @abstractmethod
    def warm(self) -> None:
        """Load the SDK, which imports each of its APIs on first use."""


class ResponsesModel(StructuredModel):
    def complete(
        self, form: Form[Filled], request: str, material: str | None, note: Note
    ) -> Filled | ProviderError:
        items: ResponseInputParam = [{"role": "user", "content": request}]
        if material is not None:
            items += [
                {
                    "type": "function_call",
                    "call_id": _CALL_ID,
                    "name": _FUNCTION,
                    "arguments": "{}",
                },
                {"type": "function_call_output", "call_id": _CALL_ID, "output": material},
            ]

        def send(sdk: "OpenAI") -> bytes:
            return sdk.responses.with_raw_response.create(
                model=self.endpoint.model,
                instructions=form.instructions,
                input=items,
                text={
                    "format": {
                        "type": "json_schema",
                        "name": form.name,
                        "strict": True,
                        "schema": form.schema,
                    }
                },
                reasoning={"effort": "low"},
                max_output_tokens=MOST_OUTPUT_TOKENS,
                store=False,
            ).content

        def read(reply: Response) -> Filled:
            return form.shape.model_validate_json(reply.text())

        return self.endpoint.call(form.role, send, Response, read, most=form.most, note=note)

    def warm(self) -> None:
        _ = self.endpoint.client.ready()[1].responses


@dataclass(frozen=True)
class ChatModel(StructuredModel):
    local: bool = False

    def complete(
        self, form: Form[Filled], request: str, material: str | None, note: Note
    ) -> Filled | ProviderError:
        messages: list[ChatCompletionMessageParam] = [
            {"role": "system", "content": form.instructions},
            {"role": "user", "content": request},
        ]
        if material is not None:
            messages += [
                {
                    "role": "assistant",
                    "content": "",
                    "tool_calls": [
                        {
                            "id": _CALL_ID,
                            "type": "function",
                            "function": {"name": _FUNCTION, "arguments": "{}"},
                        }
                    ],
                },
                {"role": "tool", "tool_call_id": _CALL_ID, "content": material},
            ]
        # Local servers know the older name of the limit. OpenAI's models refuse it, and take tool
        # calls on this API only with reasoning off.
        limits: dict[str, Any] = (
            {"max_tokens": MOST_OUTPUT_TOKENS}
            if self.local
            else {"max_completion_tokens": MOST_OUTPUT_TOKENS, "reasoning_effort": "none"}
        )

        def send(sdk: "OpenAI") -> bytes:
            return sdk.chat.completions.with_raw_response.create(
                model=self.endpoint.model,
                messages=messages,
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": form.name, "strict": True, "schema": form.schema},
                },
                **limits,
            ).content

        def read(reply: Completion) -> Filled:
            return form.shape.model_validate_json(reply.text())

        return self.endpoint.call(form.role, send, Completion, read, most=form.most, note=note)

    def warm(self) -> None:
        _ = self.endpoint.client.ready()[1].chat.completions
