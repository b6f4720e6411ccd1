"""Makes `time.sleep` work under libfaketime 0.9.10.

That release shifts the deadline of `clock_nanosleep` even when told to leave the monotonic clock
alone, so a sleep fails with EINVAL or lasts for hours.
"""

import os
import select
import time

if "FAKETIME_TIMESTAMP_FILE" in os.environ:
    time.sleep = lambda seconds: select.select([], [], [], seconds)
