"""Questions as part of an assignment: what the student's notebook and the grader have in common."""
