from mkb_tasks.compare.lineup import changes, line_up


def compare_runs(new, old, **options):
    return changes(*line_up({"new": new, "old": old})[0].values(), **options)
