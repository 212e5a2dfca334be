"""An evaluation with a dump, to be run alone and under torchrun."""

import json
import sys
from pathlib import Path

from scripted import evaluate

from mkb_tasks.model.hf.backend import MkbHF
from probes.errors import UserError

TASKS = ["mkb_atlas_statement_en", "mkb_atlas_statement_km", "mkb_choice_atlas_entity_th"]


def run_tasks(model, folder):
    lm = MkbHF(model, dump=folder, device="cpu")
    # An odd number of items makes lm-eval pad one process's requests.
    results = evaluate(lm, TASKS, gen_kwargs={"max_gen_toks": 3}, limit=7, apply_chat_template=True)
    try:
        evaluate(lm, TASKS, limit=7)
    except UserError as refusal:
        (folder / f"refusal{lm.rank}").write_text(str(refusal))
    if results is None:
        return None
    rows = results["results"]
    return {
        "scores": {
            f"{task} {name}": value
            for task in rows
            for name, value in rows[task].items()
            if "," in name and isinstance(value, float)
        },
        "responses": {
            f"{task} {sample['doc_id']}": sample["filtered_resps"]
            for task in TASKS[:2]
            for sample in results["samples"][task]
        },
    }


if __name__ == "__main__":
    out = Path(sys.argv[2])
    if summary := run_tasks(sys.argv[1], out):
        (out / "results.json").write_text(json.dumps(summary))
