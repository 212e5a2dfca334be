"""These tests need a real vLLM, so `make test` leaves them out. Run them with `make test-vllm`."""

import gc
import os

import pytest
from tiny_models import save_tiny_model

os.environ["VLLM_NO_USAGE_STATS"] = "1"
os.environ.pop("VLLM_CPU_KVCACHE_SPACE", None)  # It would replace the small cache below.

# vLLM's attention kernels take no narrower heads.
SIZES = {"hidden_size": 128, "head_dim": 32}
ENGINE = {
    "dtype": "float32",
    "max_model_len": 512,
    "enforce_eager": True,
    "kv_cache_memory_bytes": 2**28,
    "gpu_memory_utilization": 0.2,
}


@pytest.fixture(scope="session")
def save_model(tmp_path_factory):
    def save(family="llama", **settings):
        sizes = SIZES | {"initializer_range": 0.08}
        return save_tiny_model(tmp_path_factory.mktemp(family), family, **sizes | settings)

    return save


@pytest.fixture(scope="session")
def llama(save_model):
    return save_model()


@pytest.fixture
def engine_arguments():
    return ",".join(f"{name}={value}" for name, value in ENGINE.items())


@pytest.fixture
def start(monkeypatch):
    """Starts `mkb_vllm`, after stopping the one before. It runs in this process, which is quick, unless `apart`."""
    from vllm.distributed import cleanup_dist_env_and_memory

    from mkb_tasks.model.vllm.backend import MkbVLLM

    # vLLM would start a Python of its own to look at each family.
    monkeypatch.setattr("vllm.model_executor.models.registry._run_in_subprocess", lambda inspect: inspect())
    running = []

    def stop():
        while running:
            running.pop().model.llm_engine.engine_core.shutdown()
        cleanup_dist_env_and_memory()
        gc.collect()

    def start(model, *, apart=False, **arguments):
        stop()
        monkeypatch.setenv("VLLM_ENABLE_V1_MULTIPROCESSING", str(int(apart)))
        running.append(MkbVLLM(str(model), **ENGINE | arguments))
        return running[-1]

    yield start
    stop()
