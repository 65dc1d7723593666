"""What Coding Agents and Agentic Runner share: their documents, and how the measured fields are obtained."""
