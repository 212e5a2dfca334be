"""One vLLM engine or several data-parallel ones, which hand back each output as soon as it is finished."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from vllm import LLM, AsyncEngineArgs, RequestOutput, SamplingParams
from vllm.inputs import tokens_input
from vllm.sampling_params import RequestOutputKind
from vllm.v1.engine.async_llm import AsyncLLM

Requests = Mapping[str, tuple[Sequence[int], SamplingParams]]
"""A prompt's tokens and its settings, under a name that becomes the output's `request_id`."""


class Engine(LLM):
    def stream(self, requests: Requests, lora: Any) -> Iterator[RequestOutput]:
        engine, left = self.llm_engine, set(requests)
        try:
            for name, (tokens, settings) in requests.items():
                engine.add_request(name, *_arguments(tokens, settings), lora_request=lora)
            while left:
                for output in engine.step():
                    left.remove(output.request_id)
                    yield output
        finally:
            if left:
                engine.abort_request(list(left))

    def call_workers(self, method: str, *args: Any) -> list[Any]:
        return self.collective_rpc(method, args=args)


class Replicas:
    """vLLM's own data parallelism, which only its asynchronous engine offers. It stands in for an `LLM`."""

    def __init__(self, **arguments: Any) -> None:
        self._wait = asyncio.new_event_loop().run_until_complete
        self.llm_engine = AsyncLLM.from_engine_args(
            AsyncEngineArgs(**{"disable_log_stats": True} | arguments)
        )

    def stream(self, requests: Requests, lora: Any) -> Iterator[RequestOutput]:
        async def answer(name: str) -> RequestOutput:
            outputs = self.llm_engine.generate(*_arguments(*requests[name]), name, lora_request=lora)
            return [output async for output in outputs][-1]

        async def start() -> set[asyncio.Task]:
            return {asyncio.create_task(answer(name)) for name in requests}

        left = self._wait(start())
        try:
            while left:
                done, left = self._wait(asyncio.wait(left, return_when=asyncio.FIRST_COMPLETED))
                yield from (task.result() for task in done)
        finally:
            if [task.cancel() for task in left]:
                self._wait(asyncio.wait(left))

    def call_workers(self, method: str, *args: Any) -> list[Any]:
        # The engine's own `collective_rpc` drops the results of all replicas but the first.
        call = self.llm_engine.engine_core.call_utility_all_async("collective_rpc", method, None, args, None)
        return [result for replica in self._wait(call) for result in replica]

    def generate(
        self, prompts: list[Any], sampling_params: list[Any], lora_request: Any, **_: Any
    ) -> list[Any]:
        pairs = enumerate(zip(prompts, sampling_params, strict=True))
        requests = {str(n): (prompt["prompt_token_ids"], settings) for n, (prompt, settings) in pairs}
        return sorted(self.stream(requests, lora_request), key=lambda output: int(output.request_id))


def _arguments(tokens: Sequence[int], settings: SamplingParams) -> tuple[Any, SamplingParams]:
    settings.output_kind = RequestOutputKind.FINAL_ONLY
    return tokens_input(list(tokens)), settings
