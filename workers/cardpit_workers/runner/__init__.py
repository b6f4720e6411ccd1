"""The processes that referee matches, and the worker's side of them.

In the worker: `process` plays a job on a runner from `pool`, which it reaches through `handles`.
Outside it: `parent` forks the runners, and each runs `serving`, which gives a job to `refereeing`.
"""
