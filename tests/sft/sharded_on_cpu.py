"""`mkb sft` for `accelerate launch`: stopped after step 2 and resumed, with FSDP or DeepSpeed on CPUs.

Both libraries run over gloo, but accelerate turns them on for accelerators only, so that choice is patched.
"""

import os
import sys
from contextlib import suppress
from unittest.mock import patch

import torch
from accelerate.state import AcceleratorState, DistributedType, PartialState

from mkb_tasks.cli.app import main
from mkb_tasks.sft import trainer

real_init, real_arguments = AcceleratorState.__init__, trainer.TrainingArguments
real_finish_step = trainer.ResumingTrainer.finish_step


class Stopped(BaseException):
    pass


def init_with_fsdp(self, *arguments, **options):
    real_init(self, *arguments, **options)
    if options.get("fsdp_plugin"):
        self.distributed_type, self.fsdp_plugin = DistributedType.FSDP, options["fsdp_plugin"]


def stop_after_step_2(self, loss):
    real_finish_step(self, loss)
    if len(self.progress.losses) == 2:
        raise Stopped


if "ACCELERATE_USE_DEEPSPEED" in os.environ:
    PartialState._prepare_backend = lambda *_: ("gloo", DistributedType.MULTI_CPU)
    PartialState.set_device = lambda self: setattr(self, "device", torch.device("cpu"))
    trainer.TrainingArguments = lambda **options: real_arguments(**options | {"use_cpu": False})
else:
    AcceleratorState.__init__ = init_with_fsdp

with patch.object(trainer.ResumingTrainer, "finish_step", stop_after_step_2), suppress(Stopped):
    main(sys.argv[1:])
sys.exit(main(sys.argv[1:]))
