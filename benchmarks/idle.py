"""The server's baseline. It imports nothing else, so that its start-up is a baseline too."""

from fastapi import FastAPI, Response

app = FastAPI(openapi_url=None)


@app.post("/nothing")
async def nothing() -> Response:
    """Reads no body, checks nothing and returns nothing: the least that FastAPI can do."""
    return Response()
