# Written by scripts/write_task_yaml.py.
task: mkb_atlas_statement_nl
class: !function mkb_tasks.tasks.generative.GenerativeTask
tag: ['mkb_atlas']
output_type: 'generate_until'
suite: 'atlas_statement'
language: 'nl'
