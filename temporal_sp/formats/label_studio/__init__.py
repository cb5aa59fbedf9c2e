"""Label Studio's JSON: a list of tasks, each a text with regions and relations."""
