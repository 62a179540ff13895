"""Sixty quiet days of n05, before the central log starts."""
from case_inputs import CRASHES_START, CRON_LINE, utc

for step in range(-60 * 144, 0):
    print(utc(CRASHES_START + 100 + step * 600), "n05", CRON_LINE)
