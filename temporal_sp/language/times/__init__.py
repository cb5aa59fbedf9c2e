"""Finding time expressions and giving them TIMEX3 values. Start at `finder`."""
