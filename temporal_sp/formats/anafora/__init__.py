"""Anafora, the tool of THYME and RED: a text in NAME, and beside it NAME.SCHEMA.ANNOTATOR.STATUS.xml."""
