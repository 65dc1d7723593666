"""The rules, each beside the gaps that it finds. `messages/gaps/` has their words."""
