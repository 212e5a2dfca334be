# Written by scripts/write_task_yaml.py.
task: mkb_choice_atlas_entity_uk
class: !function mkb_tasks.tasks.choice.ChoiceTask
tag: ['mkb_choice']
output_type: 'loglikelihood'
suite: 'atlas_entity'
language: 'uk'
