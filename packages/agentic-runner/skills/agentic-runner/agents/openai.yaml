interface:
  display_name: Agentic Runner
  short_description: Steer a job with several outputs and owners
  default_prompt: "$agentic-runner:agentic-runner Plan a release: the code, its notes and my approval"
policy:
  allow_implicit_invocation: false
