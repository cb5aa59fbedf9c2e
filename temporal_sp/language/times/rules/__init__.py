"""The rule tables, one topic a file, each with the guards that only it needs. `table` lists them all."""
