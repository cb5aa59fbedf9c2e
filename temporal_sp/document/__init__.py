"""The frozen records, their structure, time values and the calendar."""
