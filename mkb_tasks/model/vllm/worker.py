"""What runs inside each vLLM worker, on private parts of its model runner. Only plain values come and go."""

from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

from safetensors.torch import save

from mkb_tasks.model.vllm.recorder import Recorder


class StateWorker:
    """vLLM mixes this into its worker's class, as `worker_extension_cls`."""

    model_config: Any
    model_runner: Any

    def mkb_record(self, layers: list[int], mean: bool) -> None:
        """Until `mkb_collect`. Before and after, the worker is as vLLM made it, and as fast."""
        from vllm.distributed import get_tensor_model_parallel_rank

        runner, model = self.model_runner, self.model_runner.get_model()
        self._mkb_hooks, self._mkb_recorder = ExitStack(), None
        _run_eagerly(runner, model, self._mkb_hooks)
        if get_tensor_model_parallel_rank() == 0:  # Between blocks, every rank has the whole state.
            text_model = model.get_language_model() if hasattr(model, "get_language_model") else model
            self._mkb_recorder = Recorder(text_model, self.model_config.hf_text_config, layers, mean=mean)
            self._mkb_recorder.hook(self._mkb_hooks)
            _announce_batches(runner, model, self._mkb_recorder, self._mkb_hooks)

    def mkb_collect(self) -> bytes:
        self._mkb_hooks.close()
        recorder, self._mkb_recorder = self._mkb_recorder, None
        return save(recorder.finished if recorder else {})


def _run_eagerly(runner: Any, model: Any, hooks: ExitStack) -> None:
    """Hooks fire neither in compiled code nor in a CUDA graph."""
    for module in model.modules():
        if hasattr(module, "do_not_compile"):
            hooks.enter_context(patch.object(module, "do_not_compile", True))
    if hasattr(runner, "cudagraph_dispatcher"):  # the first of vLLM's two model runners
        hooks.enter_context(patch.object(runner.cudagraph_dispatcher, "keys_initialized", False))
    else:
        hooks.enter_context(patch.object(runner.cudagraph_manager, "_graphs_captured", False))


def _announce_batches(runner: Any, model: Any, recorder: Recorder, hooks: ExitStack) -> None:
    name = "prepare_inputs" if hasattr(runner, "prepare_inputs") else "_prepare_inputs"
    prepare, forward = getattr(runner, name), model.forward
    batch: list[tuple[str, int]] = []

    def prepare_and_note(scheduled: Any, *args: Any, **kwargs: Any) -> Any:
        inputs = prepare(scheduled, *args, **kwargs)
        order = (inputs if name == "prepare_inputs" else runner.input_batch).req_ids
        batch[:] = [(request, scheduled.num_scheduled_tokens[request]) for request in order]
        return inputs

    def begin_and_forward(*args: Any, **kwargs: Any) -> Any:
        recorder.begin(batch, kwargs["positions"])
        batch.clear()  # An idle replica runs passes without requests, to keep in step with the others.
        return forward(*args, **kwargs)

    hooks.enter_context(patch.object(runner, name, prepare_and_note))
    hooks.enter_context(patch.object(model, "forward", begin_and_forward))
