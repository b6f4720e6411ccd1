import asyncio

from asgiref.sync import async_to_sync

from cardpit_arena.middleware.concurrency_limit import ConcurrencyLimit


def test_a_crowd_takes_turns_but_not_behind_slow_uploads_open_streams_or_errors():
    working, seen = set(), []

    async def application(scope, receive, send):
        await receive()
        working.add(id(scope))
        seen.append(len(working))
        await asyncio.sleep(0)
        working.remove(id(scope))
        if scope["kind"] == "error":
            raise ValueError
        await send({"type": "http.response.start"})
        if scope["kind"] == "stream":
            await asyncio.Future()

    async def crowd():
        limited = ConcurrencyLimit(application, limit=2)

        async def request(kind):
            async def receive():
                return await asyncio.Future() if kind == "upload" else {"type": "http.request"}

            await limited({"kind": kind}, receive, lambda _: asyncio.sleep(0))

        endless = [asyncio.create_task(request(kind)) for kind in ["upload", "stream"] * 3]
        others = map(request, ["error"] * 3 + ["page"] * 10)
        await asyncio.wait_for(asyncio.gather(*others, return_exceptions=True), 60)
        assert not any(task.done() for task in endless)

    async_to_sync(crowd)()
    assert (len(seen), max(seen)) == (16, 2)
