interface:
  display_name: Coding Agents
  short_description: Know whether a coding task is really done
  default_prompt: "$coding-agents:coding-agents Help me turn an idea into a brief"
policy:
  allow_implicit_invocation: false
