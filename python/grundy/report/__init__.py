"""The program grundy-report: one self-contained HTML page about a run or a survey."""
