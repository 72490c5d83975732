"""The kinds of task, each with its own way of reading and marking a response."""
